//! `heapq`.

mod heap;

use std::cell::{Cell, RefCell};

use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::list::sort;
use heap::{Heap, Top};

pub static MODULE: ModuleDef = ModuleDef::new("heapq").functions(&[Functions::TABLE]);

/// The fields of the tuples that `merge`, `nsmallest` and `nlargest` keep in their heaps.
const KEY: usize = 0;
const TURN: usize = 1;
const ITEM: usize = 2;

fn key_of(item: &Value, key: Option<&Value>) -> PyResult {
    key.map_or_else(|| Ok(item.clone()), |key| key.call1(item))
}

fn field(entry: &Value, index: usize) -> Value {
    entry.exact::<Tuple>().map(|entry| entry[index].clone()).unwrap_or_default()
}

/// A heap entry. Among equal keys, the lowest `turn` is the one that `first` prefers.
fn entry(key: Value, turn: i64, item: Value, first: Top) -> Value {
    tuple![key, if first == Top::Smallest { turn } else { -turn }, item]
}

fn best(count: i64, iterable: &Value, key: Option<&Value>, first: Top) -> PyResult<Vec<Value>> {
    let (mut items, is_reversed) = (iterable.iterate()?, first == Top::Largest);
    let count = usize::try_from(count.max(0)).unwrap_or(usize::MAX);
    let mut leading = items.by_ref().take(count).collect::<PyResult<Vec<_>>>()?;
    if leading.len() < count || count == 0 {
        sort(&mut leading, key, is_reversed)?;
        return Ok(leading);
    }
    let entries = (0..).zip(leading).map(|(turn, item)| Ok(entry(key_of(&item, key)?, turn, item, first)));
    let kept = List::new(entries.collect::<PyResult<_>>()?);
    let worst_on_top = Heap(&kept, if is_reversed { Top::Smallest } else { Top::Largest });
    worst_on_top.arrange()?;
    let worst_key = || field(&kept.get(0).unwrap_or_default(), KEY);
    let mut threshold = worst_key();
    for (turn, item) in (count as i64..).zip(items) {
        let item = item?;
        let rank = key_of(&item, key)?;
        if first.prefers(&rank, &threshold)? {
            worst_on_top.replace_top(entry(rank, turn, item, first))?;
            threshold = worst_key();
        }
    }
    let mut entries = kept.take();
    sort(&mut entries, None, is_reversed)?;
    Ok(entries.iter().map(|entry| field(entry, ITEM)).collect())
}

#[natives]
impl Functions {
    fn heappush(heap: &Ref<List>, item: Value) -> PyResult<()> {
        Heap(heap, Top::Smallest).push(item)
    }

    fn heappop(heap: &Ref<List>) -> PyResult {
        Heap(heap, Top::Smallest).pop()
    }

    fn heapreplace(heap: &Ref<List>, item: Value) -> PyResult {
        Heap(heap, Top::Smallest).replace_top(item)
    }

    fn heappushpop(heap: &Ref<List>, item: Value) -> PyResult {
        match heap.get(0) {
            Some(top) if Top::Smallest.prefers(&top, &item)? => Self::heapreplace(heap, item),
            _ => Ok(item),
        }
    }

    fn heapify(heap: &Ref<List>) -> PyResult<()> {
        Heap(heap, Top::Smallest).arrange()
    }

    fn _heapify_max(heap: &Ref<List>) -> PyResult<()> {
        Heap(heap, Top::Largest).arrange()
    }

    fn _heappop_max(heap: &Ref<List>) -> PyResult {
        Heap(heap, Top::Largest).pop()
    }

    fn _heapreplace_max(heap: &Ref<List>, item: Value) -> PyResult {
        Heap(heap, Top::Largest).replace_top(item)
    }

    fn nsmallest(#[named] n: i64, iterable: &Value, key: Option<&Value>) -> PyResult<Vec<Value>> {
        best(n, iterable, key, Top::Smallest)
    }

    fn nlargest(#[named] n: i64, iterable: &Value, key: Option<&Value>) -> PyResult<Vec<Value>> {
        best(n, iterable, key, Top::Largest)
    }

    fn merge(iterables: &[Value], key: Option<Value>, #[default(false)] reverse: bool) -> Ref<Merge> {
        Ref::new(Merge {
            sources: RefCell::new(iterables.to_vec()),
            heads: List::new(Vec::new()),
            key,
            first: if reverse { Top::Largest } else { Top::Smallest },
            stage: Cell::new(Stage::Unstarted),
        })
    }
}

#[derive(Clone, Copy)]
enum Stage {
    Unstarted,
    Running,
    Suspended,
    Finished,
}

#[derive(Trace)]
struct Merge {
    /// Iterables at first, and their iterators once started.
    sources: RefCell<Vec<Value>>,
    /// A heap with the latest item of each source that has not ended. The top one has been handed out.
    heads: Ref<List>,
    key: Option<Value>,
    #[untraced]
    first: Top,
    stage: Cell<Stage>,
}

payload!(Merge, MERGE);

static MERGE: ClassDef = ClassDef::iterator::<Merge>("heapq.merge");

impl Merge {
    fn heap(&self) -> Heap<'_> {
        Heap(&self.heads, self.first)
    }

    fn pull(&self, source: &Value, turn: i64) -> PyResult<Option<Value>> {
        let Some(item) = source.next_item()? else { return Ok(None) };
        Ok(Some(entry(key_of(&item, self.key.as_ref())?, turn, item, self.first)))
    }

    fn start(&self) -> PyResult<()> {
        for (turn, iterable) in (0..).zip(self.sources.take()) {
            let source = iterable.get_iter()?;
            self.pull(&source, turn)?.into_iter().for_each(|head| self.heads.push(head));
            self.sources.borrow_mut().push(source);
        }
        self.heap().arrange()
    }

    fn advance(&self) -> PyResult<()> {
        let Some(top) = self.heads.get(0) else { return Ok(()) };
        let turn = field(&top, TURN).as_small_int().unwrap_or_default().abs();
        let source = self.sources.borrow().get(turn as usize).cloned().unwrap_or_default();
        match self.pull(&source, turn)? {
            Some(head) => self.heap().replace_top(head).map(drop),
            None => self.heap().pop().map(drop),
        }
    }
}

impl NativeIterator for Merge {
    fn next(&self) -> PyResult<Option<Value>> {
        let step = match self.stage.get() {
            Stage::Unstarted => Self::start,
            Stage::Suspended => Self::advance,
            Stage::Running => bail!(ValueError, "generator already executing"),
            Stage::Finished => return Ok(None),
        };
        self.stage.set(Stage::Running);
        let outcome = step(self);
        self.stage.set(if outcome.is_ok() { Stage::Suspended } else { Stage::Finished });
        outcome.map(|()| self.heads.get(0).map(|top| field(&top, ITEM)))
    }
}
