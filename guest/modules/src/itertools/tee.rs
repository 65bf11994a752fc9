//! `tee`. Items wait in a chain of blocks, each of which is freed once the slowest reader has passed it.

use std::cell::{Cell, RefCell};

use fuelbox_runtime::prelude::*;

const BLOCK_LEN: usize = 64;

#[derive(Trace)]
struct Block {
    source: Value,
    items: RefCell<Vec<Value>>,
    following: RefCell<Option<Ref<Block>>>,
    is_reading: Cell<bool>,
}

payload!(Block, BLOCK);

static BLOCK: ClassDef = ClassDef::new::<Block>("itertools._tee_dataobject");

impl Block {
    fn new(source: Value) -> Ref<Self> {
        Ref::new(Self {
            source,
            items: RefCell::default(),
            following: RefCell::default(),
            is_reading: Cell::new(false),
        })
    }

    fn item(&self, index: usize) -> PyResult<Option<Value>> {
        if let Some(item) = self.items.borrow().get(index) {
            return Ok(Some(item.clone()));
        } else if self.is_reading.replace(true) {
            bail!(RuntimeError, "cannot re-enter the tee iterator");
        }
        let item = self.source.next_item();
        self.is_reading.set(false);
        Ok(item?.inspect(|item| self.items.borrow_mut().push(item.clone())))
    }
}

#[derive(Clone, Trace)]
struct Tee {
    block: RefCell<Option<Ref<Block>>>,
    index: Cell<usize>,
}

payload!(Tee, TEE);

static TEE: ClassDef = ClassDef::iterator::<Tee>("itertools._tee").methods(&[TeeMethods::TABLE]);

impl NativeIterator for Tee {
    fn next(&self) -> PyResult<Option<Value>> {
        let Some(mut block) = self.block.borrow().clone() else { return Ok(None) };
        if self.index.get() == BLOCK_LEN {
            let following = block.following.borrow().clone();
            let following = following.unwrap_or_else(|| Block::new(block.source.clone()));
            block.following.replace(Some(following.clone()));
            block = following;
            self.block.replace(Some(block.clone()));
            self.index.set(0);
        }
        let index = self.index.get();
        Ok(block.item(index)?.inspect(|_| self.index.set(index + 1)))
    }
}

#[natives("_tee")]
impl TeeMethods {
    fn __copy__(this: &Ref<Tee>) -> Ref<Tee> {
        Ref::new(Tee::clone(this))
    }
}

#[natives]
impl Functions {
    fn tee(iterable: &Value, #[default(2)] n: i64) -> PyResult<Ref<Tuple>> {
        match n {
            ..0 => bail!(ValueError, "n must be >= 0"),
            0 => return Ok(Tuple::empty()),
            _ => {}
        }
        let (source, count) = (iterable.get_iter()?, limits::check_size(n as u64, 32));
        let reader = match source.downcast::<Tee>() {
            Some(reader) => Tee::clone(reader),
            None => Tee { block: RefCell::new(Some(Block::new(source))), index: Cell::new(0) },
        };
        Ok(Tuple::new((0..count).map(|_| Ref::new(reader.clone()).into())))
    }
}
