//! The sessions of all clients: whose they are, how many there may be, and when they end.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use fuelbox::saved_file::SavedFile;
use fuelbox::{Sandbox, SeenFiles, Session};
use tokio::sync::{OwnedMutexGuard, Semaphore, oneshot, watch};

use crate::delivery::Deliveries;
use crate::error::{Error, NoRoom};
use crate::job::ParkedCall;
use crate::keeping::SessionFolder;
use crate::limits::MAX_CALLS_PER_SESSION;
use crate::secret::{is_same_secret, random_id};
use crate::{SettingNames, lock};

/// The `sub` of an issuer's token. Where there is no issuer, all clients are one subject, named for how they got in.
pub type Subject = Arc<str>;

#[derive(Clone, Copy)]
pub struct Capacity {
    pub total: usize,
    pub per_subject: usize,
    /// How long a session lasts without use.
    pub idle: Duration,
}

impl Capacity {
    pub const SINGLE: Self = Self { total: 1, per_subject: 1, idle: Duration::MAX };
}

/// The one way to a session, and so to its change set and its parked call. Every look-up takes the subject.
pub struct Sessions {
    capacity: Capacity,
    names: SettingNames,
    folder: Option<SessionFolder>,
    /// Held while one is read from the folder.
    loading: tokio::sync::Mutex<()>,
    entries: Mutex<Vec<Arc<SessionEntry>>>,
}

/// A session's place in the server. It is in use for as long as anything but the table holds it.
pub struct SessionEntry {
    /// What the model names it by, where the transport has no sessions.
    pub handle: String,
    /// The last call that waited for its client to come back with an answer.
    pub parked: Mutex<Option<ParkedCall>>,
    pub deliveries: Deliveries,
    /// Each call under way holds a permit.
    pub calls: Arc<Semaphore>,
    /// Where it is saved after each call, if it is to outlast the server.
    pub file: Option<SavedFile>,
    subject: Subject,
    /// Shared by a subject's sessions that began with a call, since a model may forget to pass its handle.
    seen: Option<SeenFiles>,
    /// Its `Mcp-Session-Id`, where the transport has them, and what tells the transport of its end by being dropped.
    transport: OnceLock<(String, oneshot::Sender<()>)>,
    /// One call at a time has it.
    session: Arc<tokio::sync::Mutex<Session>>,
    /// Each call that waits for the session holds a receiver.
    queue: watch::Sender<()>,
    last_used: Mutex<Instant>,
    has_ended: watch::Sender<bool>,
}

impl Sessions {
    pub fn new(capacity: Capacity, names: SettingNames, folder: Option<SessionFolder>) -> Self {
        Self { capacity, names, folder, loading: Default::default(), entries: Mutex::default() }
    }

    pub fn capacity(&self) -> usize {
        self.capacity.total
    }

    /// A session that the transport keeps track of.
    pub fn open(&self, sandbox: &Sandbox, subject: Subject) -> Result<Arc<SessionEntry>, NoRoom> {
        self.add(sandbox.with_subject(&subject).session(), subject, None, None)
    }

    /// The one session over stdio, as the last server left it.
    pub async fn open_only(&self, sandbox: &Sandbox, subject: Subject) -> Result<Arc<SessionEntry>, Error> {
        let Some(folder) = &self.folder else { return Ok(self.open(sandbox, subject)?) };
        let file = SavedFile::open(&folder.path(&subject, None))?;
        Ok(self.add(file.load(&sandbox.with_subject(&subject)).await?, subject, None, Some(file))?)
    }

    /// A session for a call that names none.
    pub fn open_for_call(&self, sandbox: &Sandbox, subject: Subject) -> Result<Arc<SessionEntry>, Error> {
        let handle = random_id();
        let file =
            self.folder.as_ref().map(|folder| SavedFile::open(&folder.path(&subject, Some(&handle)))).transpose()?;
        Ok(self.add(sandbox.with_subject(&subject).session(), subject, Some(handle), file)?)
    }

    /// The session that a call names, which an earlier server may have left.
    pub async fn by_handle(
        &self,
        sandbox: &Sandbox,
        subject: Subject,
        handle: String,
    ) -> Result<Option<Arc<SessionEntry>>, Error> {
        let find = || self.find(&subject, |entry| is_same_secret(&entry.handle, &handle));
        let path = self.folder.as_ref().map(|folder| folder.path(&subject, Some(&handle)));
        let Some(path) = path.filter(|path| find().is_none() && path.exists()) else { return Ok(find()) };
        let _only_loader = self.loading.lock().await;
        if let Some(entry) = find() {
            return Ok(Some(entry));
        }
        let file = SavedFile::open(&path)?;
        let session = file.load(&sandbox.with_subject(&subject)).await?;
        Ok(Some(self.add(session, subject, Some(handle), Some(file))?))
    }

    /// To make room it ends the subject's own that has gone unused for longest, and never another subject's.
    /// Only a session that calls name has a `handle`.
    fn add(
        &self,
        session: Session,
        subject: Subject,
        handle: Option<String>,
        file: Option<SavedFile>,
    ) -> Result<Arc<SessionEntry>, NoRoom> {
        let mut entries = lock(&self.entries);
        let own = || entries.iter().enumerate().filter(|(_, entry)| entry.subject == subject);
        let seen = handle.is_some().then(|| own().find_map(|(_, entry)| entry.seen.clone()).unwrap_or_default());
        let session = seen.iter().fold(session, Session::sharing);
        let mut displaced = None;
        if entries.len() >= self.capacity.total || own().count() >= self.capacity.per_subject {
            let stalest = own().filter(|(_, entry)| !is_in_use(entry)).min_by_key(|(_, entry)| *lock(&entry.last_used));
            let (index, _) = stalest.ok_or(NoRoom(self.names.max_sessions))?;
            displaced = Some(entries.swap_remove(index));
        }
        let entry = Arc::new(SessionEntry {
            handle: handle.unwrap_or_else(random_id),
            parked: Mutex::default(),
            deliveries: Deliveries::default(),
            calls: Arc::new(Semaphore::new(MAX_CALLS_PER_SESSION)),
            session: Arc::new(session.into()),
            file,
            subject,
            seen,
            transport: OnceLock::new(),
            queue: watch::Sender::new(()),
            last_used: Instant::now().into(),
            has_ended: watch::Sender::new(false),
        });
        entries.push(Arc::clone(&entry));
        drop(entries);
        displaced.iter().flat_map(|entry| &entry.file).for_each(SavedFile::remove);
        Ok(entry)
    }

    pub fn by_transport_id(&self, subject: &Subject, id: &str) -> Option<Arc<SessionEntry>> {
        let is_named = |entry: &SessionEntry| entry.transport.get().is_some_and(|(own, _)| is_same_secret(own, id));
        self.find(subject, is_named)
    }

    pub fn find(&self, subject: &Subject, matches: impl Fn(&SessionEntry) -> bool) -> Option<Arc<SessionEntry>> {
        self.end_idle();
        let entries = lock(&self.entries);
        entries.iter().find(|entry| entry.subject == *subject && matches(entry)).inspect(|entry| entry.touch()).cloned()
    }

    pub fn end(&self, entry: &Arc<SessionEntry>) {
        self.end_where(|other| Arc::ptr_eq(entry, other));
    }

    pub fn end_idle(&self) {
        let ended = self.end_where(|entry| !is_in_use(entry) && lock(&entry.last_used).elapsed() >= self.capacity.idle);
        ended.iter().flat_map(|entry| &entry.file).for_each(SavedFile::remove);
    }

    pub fn end_all(&self) {
        self.end_where(|_| true);
    }

    fn end_where(&self, is_over: impl Fn(&Arc<SessionEntry>) -> bool) -> Vec<Arc<SessionEntry>> {
        let ended = Vec::from_iter(lock(&self.entries).extract_if(.., |entry| is_over(entry)));
        for entry in &ended {
            entry.has_ended.send_replace(true);
            // A parked run holds its entry, so it would not go with it.
            drop(lock(&entry.parked).take());
        }
        ended
    }
}

impl SessionEntry {
    /// Makes it the session that the transport calls `id`. The future ends when the session does.
    pub fn bind(&self, id: String) -> impl Future<Output = ()> + use<> {
        let (alive, ended) = oneshot::channel();
        _ = self.transport.set((id, alive));
        async { _ = ended.await }
    }

    pub async fn ended(&self) {
        _ = self.has_ended.subscribe().wait_for(|has_ended| *has_ended).await;
    }

    /// Waits for the calls that came before.
    pub async fn turn(&self) -> OwnedMutexGuard<Session> {
        let _in_queue = self.queue.subscribe();
        Arc::clone(&self.session).lock_owned().await
    }

    /// Whether a call waits for its turn.
    pub fn has_waiting_call(&self) -> bool {
        self.queue.receiver_count() > 0
    }

    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    pub fn touch(&self) {
        *lock(&self.last_used) = Instant::now();
    }
}

fn is_in_use(entry: &Arc<SessionEntry>) -> bool {
    Arc::strong_count(entry) > 1
}
