//! The store of keys, in SQLite.

mod calls;
mod schema;

use std::path::Path;
use std::time::Duration;

use fuelbox_core::Error;
use fuelbox_files::{LIFETIME, now};
use rusqlite::{Connection, OptionalExtension, Params, params};

use super::earlier::{Earlier, Match};
use super::store::{NewCall, Origin, Progress, Row, SUSPENSION_LIFETIME, Store};

/// Opened for each run, since a connection must not cross a fork.
struct Database(Connection);

pub(super) fn open(folder: &Path) -> Result<Box<dyn Store>, Error> {
    let mut connection = Connection::open(folder.join("keys.sqlite")).map_err(Error::wrap)?;
    connection.busy_timeout(Duration::from_secs(60)).map_err(Error::wrap)?;
    // Outcomes can hold the contents of files, which must not outlast their key.
    connection.pragma_update(None, "secure_delete", true).map_err(Error::wrap)?;
    schema::migrate(&mut connection)?;
    Ok(Box::new(Database(connection)))
}

impl Database {
    fn change(&self, statement: &str, parameters: impl Params) -> Result<(), Error> {
        match self.0.execute(statement, parameters).map_err(Error::wrap)? {
            0 => Err(Error::internal("the key's row has been deleted")),
            _ => Ok(()),
        }
    }

    fn in_transaction(&self, changes: impl FnOnce(&Connection) -> rusqlite::Result<()>) -> Result<(), Error> {
        let transaction = self.0.unchecked_transaction().map_err(Error::wrap)?;
        changes(&transaction).and_then(|()| transaction.commit()).map_err(Error::wrap)
    }
}

impl Store for Database {
    fn get(&self, id: &str) -> Result<Option<Row>, Error> {
        let query = "SELECT request, progress, start, seed, recording FROM keys WHERE id = ? AND expires > ?";
        let row = self.0.query_row(query, params![id, now().cast_signed()], |row| {
            let stored: String = row.get(1)?;
            let progress = [Progress::Committing, Progress::Done].into_iter().find(|known| name(*known) == stored);
            let (progress, origin) =
                (progress.unwrap_or(Progress::Started), Origin { start: row.get(2)?, seed: row.get(3)? });
            Ok(Row { request: row.get(0)?, progress, origin, recording: row.get(4)? })
        });
        row.optional().map_err(Error::wrap)
    }

    fn begin(&self, id: &str, request: &str, origin: Origin) -> Result<(), Error> {
        let statement = "INSERT OR REPLACE INTO keys VALUES
            (?1, ?2, 'started', ?3, ?4, max(?5, ifnull((SELECT expires FROM keys WHERE id = ?1), 0)), x'')";
        self.change(statement, params![id, request, origin.start, origin.seed, expiry(LIFETIME)])
    }

    fn record(&self, id: &str, progress: Progress, recording: &[u8]) -> Result<(), Error> {
        let statement = "UPDATE keys SET progress = ?, recording = ?, expires = max(expires, ?) WHERE id = ?";
        self.change(statement, params![name(progress), recording, expiry(LIFETIME), id])
    }

    fn confirm(&self, id: &str) -> Result<(), Error> {
        self.change("UPDATE keys SET progress = 'done' WHERE id = ?", [id])
    }

    fn prolong(&self, id: &str) -> Result<(), Error> {
        self.change("UPDATE keys SET expires = ? WHERE id = ?", params![expiry(SUSPENSION_LIFETIME), id])
    }

    fn expired(&self) -> Result<Vec<String>, Error> {
        let mut query = self.0.prepare("SELECT id FROM keys WHERE expires <= ? LIMIT 32").map_err(Error::wrap)?;
        query.query_map([now().cast_signed()], |row| row.get(0)).and_then(Iterator::collect).map_err(Error::wrap)
    }

    fn forget(&self, ids: &[String]) -> Result<(), Error> {
        self.in_transaction(|transaction| {
            ids.iter().try_for_each(|id| {
                calls::delete(transaction, id)?;
                transaction.execute("DELETE FROM keys WHERE id = ?", [id]).map(drop)
            })
        })
    }

    fn earlier_calls(&self, id: &str) -> Result<Earlier, Error> {
        calls::load(&self.0, id).map_err(Error::wrap)
    }

    fn forget_calls(&self, id: &str) -> Result<(), Error> {
        self.in_transaction(|transaction| calls::delete(transaction, id))
    }

    fn recorded_result(&self, id: &str, found: &Match) -> Result<Result<Vec<u8>, String>, Error> {
        calls::result(&self.0, id, found).map_err(Error::wrap)
    }

    fn stage_read(&self, identity: &str, result: &[u8]) -> Result<(), Error> {
        calls::stage_read(&self.0, identity, result).map_err(Error::wrap)
    }

    fn begin_call(&self, id: &str, call: &NewCall<'_>) -> Result<(), Error> {
        let arguments = serde_json::to_string(&call.effect.arguments).map_err(Error::wrap)?;
        calls::begin(&self.0, id, call, &arguments).map_err(Error::wrap)
    }

    fn complete_call(&self, id: &str, call: &str, result: Result<&[u8], &str>) -> Result<(), Error> {
        let statement = "UPDATE calls SET result = ?, error = ? WHERE key = ? AND call = ?";
        self.change(statement, params![result.ok(), result.err(), id, call])
    }

    fn fail_call(&self, id: &str, call: &str) -> Result<(), Error> {
        self.change("UPDATE calls SET failed = 1 WHERE key = ? AND call = ?", [id, call])
    }
}

fn name(progress: Progress) -> &'static str {
    match progress {
        Progress::Started => "started",
        Progress::Committing => "committing",
        Progress::Done => "done",
    }
}

fn expiry(lifetime: Duration) -> i64 {
    (now() + lifetime.as_secs()).cast_signed()
}
