//! A commit leaves the owners, modes, access lists and extended attributes that the same calls would leave unsandboxed.

use std::os::unix::fs::{MetadataExt, PermissionsExt};

use rustix::fs::XattrFlags;

use super::*;

/// `user::rw-, user:1001:rw-, group::---, mask::rw-, other::---` in Linux's form, with `x` for the first two if asked.
fn access_list(searchable: bool) -> Vec<u8> {
    let bits = 6 + u16::from(searchable);
    let entries =
        [(1_u16, bits, u32::MAX), (2, bits, 1001), (4, 0, u32::MAX), (0x10, bits, u32::MAX), (0x20, 0, u32::MAX)];
    let entries =
        entries.map(|(tag, bits, id)| [&tag.to_le_bytes()[..], &bits.to_le_bytes(), &id.to_le_bytes()].concat());
    [2_u32.to_le_bytes().to_vec(), entries.concat()].concat()
}

fn set(path: &Path, name: &str, value: &[u8]) {
    rustix::fs::setxattr(path, name, value, XattrFlags::empty()).expect("the temporary folder must take access lists");
}

/// Gives a file or folder all that a commit could lose. Only root can give it away.
pub(super) fn decorate(path: &Path) {
    _ = std::os::unix::fs::chown(path, Some(1002), Some(1003));
    set(path, "user.origin", b"scanner");
    set(path, "system.posix_acl_access", &access_list(path.is_dir()));
    if path.is_dir() {
        set(path, "system.posix_acl_default", &access_list(true));
        fs::set_permissions(path, fs::Permissions::from_mode(0o2770)).unwrap();
    }
}

/// The owner, group, mode and extended attributes of everything in a folder, read without the code under test.
pub(super) fn all_permissions(folder: &Path) -> BTreeMap<String, String> {
    let describe = |path: PathBuf| {
        let (found, mut names) = (fs::metadata(&path).unwrap(), [0; 1024]);
        let length = rustix::fs::listxattr(&path, &mut names[..]).unwrap();
        let extended = names[..length].split(|&byte| byte == 0).filter(|name| !name.is_empty()).map(|name| {
            let mut value = [0; 1024];
            let length = rustix::fs::getxattr(&path, name, &mut value[..]).unwrap();
            (name.escape_ascii().to_string(), hex::encode(&value[..length]))
        });
        format!("{}:{} {:o} {:?}", found.uid(), found.gid(), found.mode(), BTreeMap::from_iter(extended))
    };
    snapshot(folder).into_keys().map(|path| (path.clone(), describe(folder.join(path)))).collect()
}

fn apply(world: &World) {
    let sets = world.change_sets();
    sets.list().unwrap().into_iter().for_each(|set| drop(set.apply(&Selection::all()).unwrap()));
}

fn chmod(path: PathBuf, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

/// Makes the same change through a run and to a real folder, with each kind of mount.
fn compare(through_a_run: impl Fn(&mut Run), directly: impl Fn(&dyn Fn(&str) -> PathBuf)) {
    for mode in [MountMode::Write, MountMode::Review] {
        let [world, real] = [mode, MountMode::Read].map(|mode| {
            let world = World::new(mode, &[("ledger", "row\n"), ("plain", "text"), ("team/notes", "text")]);
            ["ledger", "team", "team/notes"].iter().for_each(|path| decorate(&world.path(path)));
            world
        });
        assert!(all_permissions(&real.path(""))["team/"].contains("posix_acl_default"));
        let mut run = world.run();
        through_a_run(&mut run);
        run.commit().unwrap();
        apply(&world);
        directly(&|path| real.path(path));
        assert_eq!(world.snapshot(), real.snapshot());
        assert_eq!(all_permissions(&world.path("")), all_permissions(&real.path("")), "{mode}");
    }
}

#[test]
fn a_written_file_keeps_its_owner_access_list_and_attributes() {
    compare(|run| run.append("ledger", "more").unwrap(), |path| fs::write(path("ledger"), "row\nmore").unwrap());
    compare(|run| run.write("team/notes", "new").unwrap(), |path| fs::write(path("team/notes"), "new").unwrap());
    compare(
        |run| _ = run.files.write_file(&mut run.meter, "ledger", b"new").unwrap(),
        |path| fs::write(path("ledger"), "new").unwrap(),
    );
}

#[test]
fn what_is_new_inherits_from_the_folder_where_it_was_made() {
    compare(
        |run| {
            run.mkdir("team/sub").unwrap();
            ["team/new", "team/sub/new", "team/draft", "draft"].iter().for_each(|path| run.write(path, "").unwrap());
            run.rename("team/draft", "plain").unwrap();
            run.rename("draft", "team/notes").unwrap();
        },
        |path| {
            fs::create_dir(path("team/sub")).unwrap();
            ["team/new", "team/sub/new", "team/draft", "draft"]
                .iter()
                .for_each(|name| fs::write(path(name), "").unwrap());
            fs::rename(path("team/draft"), path("plain")).unwrap();
            fs::rename(path("draft"), path("team/notes")).unwrap();
        },
    );
}

#[test]
fn a_renamed_folder_keeps_everything() {
    compare(|run| run.rename("team", "crew").unwrap(), |path| fs::rename(path("team"), path("crew")).unwrap());
}

#[test]
fn modes_that_code_gives_arrive_without_execute_bits() {
    compare(
        |run| {
            run.files.create_directory(&mut run.meter, "private", 0o700).unwrap();
            run.open("private/key", OpenOptions { mode: Some(0o700), ..WRITE }).unwrap();
            run.write("script", "").unwrap();
            run.files.set_mode(&mut run.meter, "script", 0o4755).unwrap();
            assert_eq!([run.stat("private/key"), run.stat("script")].map(|found| found.unwrap().mode), [0o600, 0o644]);
            run.files.set_mode(&mut run.meter, "team", 0o2700).unwrap();
        },
        |path| {
            fs::create_dir(path("private")).unwrap();
            ["private/key", "script"].iter().for_each(|name| fs::write(path(name), "").unwrap());
            for (name, mode) in [("private", 0o700), ("private/key", 0o600), ("script", 0o644), ("team", 0o2700)] {
                chmod(path(name), mode);
            }
        },
    );
}

#[test]
fn a_copy_takes_its_sources_access_list_attributes_and_time() {
    let copy = |run: &mut Run| {
        run.write("copy", "").unwrap();
        run.files.set_modified(&mut run.meter, "copy", Some(1_000_000_007)).unwrap();
        run.files.copy_extended_attributes(&mut run.meter, "ledger", "copy").unwrap();
        run.files.set_mode(&mut run.meter, "copy", 0o660).unwrap();
    };
    compare(copy, |path| {
        fs::write(path("copy"), "").unwrap();
        set(&path("copy"), "user.origin", b"scanner");
        set(&path("copy"), "system.posix_acl_access", &access_list(false));
    });
    let world = World::new(MountMode::Write, &[("ledger", "")]);
    let mut run = world.run();
    copy(&mut run);
    run.commit().unwrap();
    let found = fs::metadata(world.path("copy")).unwrap();
    assert_eq!((found.mtime(), found.mtime_nsec()), (1, 7));
}

#[test]
fn an_access_list_brings_no_execute_bit() {
    let world = World::new(MountMode::Write, &[("tool", "")]);
    set(&world.path("tool"), "system.posix_acl_access", &access_list(true));
    let mut run = world.run();
    run.write("copy", "").unwrap();
    run.files.copy_extended_attributes(&mut run.meter, "tool", "copy").unwrap();
    run.commit().unwrap();
    assert_eq!(fs::metadata(world.path("copy")).unwrap().mode() & 0o111, 0);
}

#[test]
fn code_cannot_open_up_what_it_has_not_written() {
    let world = World::new(MountMode::Write, &[("folder/diary", "")]);
    chmod(world.path("folder"), 0o700);
    chmod(world.path("folder/diary"), 0o600);
    let mut run = world.run();
    for path in ["folder", "folder/diary", "/workspace"] {
        assert_refused(run.files.set_mode(&mut run.meter, path, 0o777), "was there before the run");
    }
    assert!(run.commit().unwrap().committed.is_empty());
}

#[test]
fn a_folder_gets_the_time_that_code_set_after_changing_its_entries() {
    let world = World::new(MountMode::Write, &[("a/gone", ""), ("b/replaced", "old")]);
    let mut run = world.run();
    run.remove("a/gone").and_then(|()| run.write("b/replaced", "new")).unwrap();
    for folder in ["a", "b"] {
        run.files.set_modified(&mut run.meter, folder, Some(7_000_000_000)).unwrap();
    }
    run.commit().unwrap();
    let time = |path| fs::metadata(world.path(path)).unwrap().modified().unwrap();
    assert_eq!(["a", "b"].map(time), [std::time::UNIX_EPOCH + std::time::Duration::from_secs(7); 2]);
}

#[test]
fn a_renamed_folder_keeps_its_time_unless_something_in_it_changes() {
    let world = World::new(MountMode::Write, &[("a/inner/file", ""), ("b/file", "")]);
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000);
    for folder in ["a", "a/inner", "b"] {
        fs::File::open(world.path(folder)).unwrap().set_modified(long_ago).unwrap();
    }
    let mut run = world.run();
    run.rename("a", "c").and_then(|()| run.rename("b", "d")).and_then(|()| run.write("d/new", "")).unwrap();
    run.commit().unwrap();
    let is_old = |path| fs::metadata(world.path(path)).unwrap().modified().unwrap() == long_ago;
    assert_eq!(["c", "c/inner", "d"].map(is_old), [true, true, false]);
}

/// Only a user other than root is held to a folder's mode.
#[test]
fn an_empty_read_only_folder_is_removed_with_its_parent_or_stays_as_it_was() {
    let world = World::new(MountMode::Write, &[("outer/frozen/", "")]);
    fs::set_permissions(world.path("outer/frozen"), fs::Permissions::from_mode(0o555)).unwrap();
    let remove = |confirmed: Result<(), Error>| {
        let mut run = world.run();
        run.rmdir("outer/frozen").and_then(|()| run.rmdir("outer")).unwrap();
        run.files.commit(&mut SessionFiles::default(), None, &mut |_| confirmed.clone())
    };
    assert_eq!(remove(Err(Error::internal("cancelled"))).unwrap_err().to_string(), "cancelled");
    assert_eq!(fs::metadata(world.path("outer/frozen")).unwrap().mode() & 0o777, 0o555);
    remove(Ok(())).unwrap();
    assert!(world.snapshot().is_empty());
}
