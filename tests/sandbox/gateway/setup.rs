//! What a policy may say of a server, and how code is kept from what the server runs.

use std::path::Path;

use fuelbox::Tool;

use super::*;

fn text_of(path: &Path) -> String {
    path.to_str().unwrap().into()
}

#[test]
fn mistakes_in_the_policy_are_named() {
    for (keys, fault) in [
        ("command = 'x'", "`tools` must name each"),
        ("command = 'x', tools = ['*']", "no wildcard"),
        ("command = 'x', tools = ['a', 'a']", "'a' twice"),
        ("tools = ['a']", "either `command` or `url`"),
        ("command = 'x', url = 'https://h.invalid', tools = ['a']", "either `command` or `url`"),
        ("command = 'x', tools = ['a'], read_only = ['b']", "'b', which is not in `tools`"),
        ("command = 'x', tools = ['a'], token_variable = 'T'", "goes with `url`"),
        ("command = 'x', tools = ['a'], inherit = ['T=hunter2']", "names of environment variables"),
        ("command = 'x', tools = ['a'], env = {}", "unknown key `env`"),
        ("command = 'x', tools = ['file']", "'read_file' is a command of fuelbox itself"),
        ("url = 'https://h.invalid', tools = ['a'], args = ['b']", "go with `command`"),
        ("url = 'h.invalid/mcp', tools = ['a']", "not a URL"),
        ("url = 'file:///mcp', tools = ['a']", "must start with https://"),
        ("url = 'https://me:hunter2@h.invalid', tools = ['a']", "no user or password"),
        ("url = 'http://h.invalid', tools = ['a'], token_variable = 'T'", "only over https"),
    ] {
        let message = Policy::from_toml(&format!("servers.read = {{ {keys} }}")).unwrap_err().to_string();
        assert!(message.contains(fault) && !message.contains("hunter2"), "{keys}: {message}");
    }
    assert!(Policy::from_toml("servers._a = { command = 'x', tools = ['_'] }").is_err());
    let missing = Policy::from_toml("servers.a = { command = 'fuelbox-no-such thing', tools = ['b'] }").unwrap();
    assert!(refusal(missing).ends_with("'fuelbox-no-such thing' on PATH; its arguments go in `args`"));
    let mut unset = policy("echo", &[]);
    server_of(&mut unset).inherit = vec!["FUELBOX_UNSET".into()];
    assert!(refusal(unset).contains("FUELBOX_UNSET, which is not set"));
}

#[test]
fn no_two_tools_share_a_name() {
    let file = "servers.a = { command = 'x', tools = ['b-c'] }\nservers.a_b = { command = 'x', tools = ['c'] }";
    assert!(refusal(Policy::from_toml(file).unwrap()).contains("'c' would be a_b_c(), as 'b-c' of servers.a is"));
    let own = Tool::new("test_echo", "{}", |_| Ok(1.into())).unwrap();
    let error = Sandbox::builder(policy("echo", &[])).tool(own).build().unwrap_err();
    assert_eq!(error.to_string(), "two tools are named 'test_echo'");

    let mut twice = policy("count", &[]);
    let other = server_of(&mut twice).clone();
    twice.servers.insert("other".into(), other);
    let code = "[call()['count'] for call in (test_count, test_count, other_count)]";
    assert_eq!(repr(Sandbox::new(twice).unwrap().run(code)), "[1, 2, 1]");
}

#[test]
fn only_what_is_spelt_as_a_path_is_relative_to_the_policy() {
    let file = "servers.a = { command = 'bin/x', args = ['run', './a.py', '--db=../b', 'c/d', '.'], tools = ['b'] }
servers.b = { command = 'x', directory = 'home', tools = ['b'] }";
    let (mut policy, base) = (Policy::from_toml(file).unwrap(), env::temp_dir());
    policy.relative_to(&base);
    let (a, b, at) = (&policy.servers["a"], &policy.servers["b"], |name| text_of(&base.join(name)));
    assert_eq!(a.args, ["run".into(), at("a.py"), format!("--db={}", at("../b")), "c/d".into(), at("")]);
    assert_eq!((&a.command, &b.command), (&Some(base.join("bin/x")), &Some("x".into())));
    assert_eq!(b.directory, Some(base.join("home")));
    assert_eq!(Policy::from_toml(&toml::to_string(&policy).unwrap()).unwrap(), policy);
}

/// The test harness takes further arguments for the names of tests.
fn with_argument(folder: &TempDir, argument: &str) -> Policy {
    let mut policy = policy("process", &[]).mount(Mount::new(folder.path(), MountMode::Write));
    server_of(&mut policy).args.push(text_of(&folder.path().join(argument)));
    policy
}

#[test]
fn a_server_does_not_run_from_where_code_can_write() {
    let (folder, _) = workspace();
    fs::create_dir(folder.path().join("project")).unwrap();
    fs::write(folder.path().join("project/package.json"), "{}").unwrap();
    for argument in ["server.py", "not/yet/server.js", "project"] {
        let mut policy = with_argument(&folder, argument);
        assert!(refusal(policy.clone()).contains("where code could plant files"), "{argument}");
        policy.files.mounts[0].mode = MountMode::Read;
        Sandbox::new(policy).unwrap();
    }
    let program = env::current_exe().unwrap();
    let beside = policy("echo", &[]).mount(Mount::new(program.parent().unwrap(), MountMode::Write));
    assert!(beside.exposure().unwrap().warnings.iter().any(|text| text.contains("where code could plant files")));
}

#[test]
fn no_mount_reaches_a_servers_directory_or_the_files_it_is_given() {
    let (folder, _) = workspace();
    let own = folder.path().join("own");
    fs::create_dir(&own).unwrap();
    let mut policy = with_argument(&folder, "own/server.py");
    server_of(&mut policy).directory = Some(own.clone());
    server_of(&mut policy).args.push(text_of(&folder.path().join("settings.json")));
    let sandbox = Sandbox::new(policy).unwrap();
    for code in ["open('own/json.py', 'w')", "open('settings.json', 'w')", "import os; os.rename('own', 'other')"] {
        assert_eq!(sandbox.run(code).unwrap().status, Status::Blocked, "{code}");
    }
    assert!(sandbox.run("open('notes.txt', 'w')").unwrap().is_ok());

    let directory_of = |sandbox: Sandbox| {
        let value = sandbox.run("test_process()['directory']").unwrap().value.unwrap();
        fs::canonicalize(value.as_str().unwrap()).unwrap()
    };
    assert_eq!(directory_of(sandbox), own.canonicalize().unwrap());
    assert!(directory_of(gateway("process", &[])).ends_with("gateway-state/servers/test"));
}

#[test]
fn code_cannot_put_a_program_earlier_on_the_path() {
    let ((folder, _), program) = (workspace(), env::current_exe().unwrap());
    let search = env::join_paths([folder.path(), program.parent().unwrap()]).unwrap();
    let mut policy = policy("echo", &[("PATH", search.to_str().unwrap())]);
    let name = program.file_name().unwrap().to_str().unwrap();
    server_of(&mut policy).command = Some(name.into());
    let sandbox = Sandbox::new(policy.mount(Mount::new(folder.path(), MountMode::Write))).unwrap();
    assert_eq!(sandbox.run(format!("open('{name}', 'w')")).unwrap().status, Status::Blocked);
}

#[test]
fn the_exposure_lists_servers_without_starting_them() {
    let (folder, _) = workspace();
    let starts = folder.path().join("starts");
    let mut policy = with_argument(&folder, "").mark("test_process", Permission::Ask);
    server_of(&mut policy).environment.insert("STARTS".into(), text_of(&starts));
    policy.state = Some(folder.path().join("state"));
    let far = "servers.far = { url = 'http://h.invalid/mcp?key=hunter2', tools = ['a'], read_only = ['a'] }";
    policy.servers.extend(Policy::from_toml(far).unwrap().servers);
    let shown = policy.exposure().unwrap().to_string();
    for line in [
        "far: http://h.invalid/mcp?...\n",
        "far_a(): read only\n",
        "outside the sandbox; variables: STARTS, VERSION\n",
        "test_process(): has effects, asks first; 120s, 4 MiB, 1000 calls\n",
        "servers.far: it is reached without TLS",
        "hidden and protected names do not bind its tools",
        "where code can write; it must run nothing from there",
        "code can write above its working directory",
        "its STARTS leads to where code can write",
    ] {
        assert!(shown.contains(line), "{line} is not in {shown}");
    }
    assert!(!shown.contains("hunter2") && !starts.exists() && !folder.path().join("state").exists());
}
