use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::RuntimeFile;

fn archive(path: PathBuf, files: &[(&str, &str)]) -> PathBuf {
    let mut writer = ZipWriter::new(File::create(&path).unwrap());
    for (name, text) in files {
        writer.start_file(*name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap();
    path
}

fn runtime(folder: &Path, format: u32) -> PathBuf {
    let digest = "0".repeat(64);
    let manifest = format!(
        r#"{{"format":{format},"name":"cpython","python":"3","packages":{{}},"guest_sha256":"{digest}","initial_memory":0}}"#
    );
    archive(folder.join("a.runtime"), &[("manifest.json", &manifest), ("library/lib/os.py", "the source")])
}

#[test]
fn the_library_shows_only_what_was_listed() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("own");
    fs::create_dir_all(folder.join("shop")).unwrap();
    for name in ["own/shop/tax.py", "own/.env", "outside.txt"] {
        fs::write(scratch.path().join(name), name).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.txt", folder.join("link.txt")).unwrap();
    let wheel = archive(scratch.path().join("a.whl"), &[("a/b.py", "from a wheel")]);
    let library = RuntimeFile::open(&runtime(scratch.path(), 1)).unwrap().library(&[folder, wheel]).unwrap();

    let read = |path: &str| {
        library.find(path.as_bytes()).unwrap().map(|node| String::from_utf8(node.read().unwrap()).unwrap())
    };
    assert_eq!(read("lib/os.py").unwrap(), "the source");
    assert_eq!(read("extra/0/shop/tax.py").unwrap(), "own/shop/tax.py");
    assert_eq!(read("extra/1/a/b.py").unwrap(), "from a wheel");
    for path in ["extra/0/.env", "extra/0/link.txt", "extra/0/../outside.txt", "../manifest.json", "manifest.json"] {
        assert_eq!(read(path), None, "{path}");
    }
}

#[test]
fn a_compiled_wheel_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let wheel = archive(scratch.path().join("a.whl"), &[("a/_fast.abi3.so", "")]);
    let error = RuntimeFile::open(&runtime(scratch.path(), 1)).unwrap().library(&[wheel]).err().unwrap();
    assert!(error.to_string().contains("compiled code (a/_fast.abi3.so)"));
}

#[test]
fn the_manifest_is_read_without_the_list_of_files() {
    let scratch = tempfile::tempdir().unwrap();
    let path = runtime(scratch.path(), 1);
    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 30]).unwrap();

    let file = RuntimeFile::open(&path).unwrap();
    assert_eq!(file.manifest.name, "cpython");
    let in_library = file.library(&[]).unwrap().find(b"lib/os.py").err().unwrap();
    for problem in [in_library, file.guest().unwrap_err()] {
        assert!(problem.to_string().contains("a.runtime' is cut short"), "{problem}");
    }
}

#[test]
fn the_manifest_need_not_come_first() {
    let scratch = tempfile::tempdir().unwrap();
    let problem = |last: &str| {
        let path = archive(scratch.path().join("a.runtime"), &[("library/a.py", "text"), (last, r#"{"format":2}"#)]);
        RuntimeFile::open(&path).err().unwrap().to_string()
    };
    assert!(problem("manifest.json").contains("its format, 2,"));
    assert!(problem("other.json").contains("it has no manifest.json"));
}

#[test]
fn a_newer_cut_or_damaged_file_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let problem = |path: &Path| RuntimeFile::open(path).and_then(|file| file.verify()).unwrap_err().to_string();
    assert!(problem(&runtime(scratch.path(), 2)).contains("needs a newer fuelbox"));
    fs::write(scratch.path().join("empty"), "").unwrap();
    assert!(problem(&scratch.path().join("empty")).contains("it is no zip archive"));

    let path = runtime(scratch.path(), 1);
    let mut bytes = fs::read(&path).unwrap();
    for (length, cause) in [(50, "as a runtime"), (bytes.len() / 2, "cut short"), (bytes.len() - 30, "cut short")] {
        fs::write(&path, &bytes[..length]).unwrap();
        let message = problem(&path);
        assert!(message.contains(cause) && message.matches("a.runtime'").count() == 1, "{message}");
    }
    let at = bytes.windows(10).position(|window| window == b"the source").unwrap();
    bytes[at] = b'T';
    fs::write(&path, bytes).unwrap();
    assert!(problem(&path).contains("library/lib/os.py in it is damaged"));
}
