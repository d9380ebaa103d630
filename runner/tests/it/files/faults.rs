use std::{
    fs::{self, Permissions},
    io,
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::{CommandExt, ExitStatusExt},
    },
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use ubdi::Model;

use super::{BINARY, Desk, fails, succeeds};

const ALIGN: &str = "align a.vec b.vec --preset procrustes --dictionary pairs.tsv --force --quiet";
const WORDS: usize = 400;

/// With a model of 60 words in `model`, so that it can be told from a later one.
fn desk_with_model() -> Desk {
    let desk = Desk::with_spaces(WORDS);
    succeeds(&mut desk.ubdi(&format!("{ALIGN} -o model --max-vocab 60")));
    desk
}

/// The words of the model in a folder, if it opens. One that does must be whole.
fn words_in(desk: &Desk, folder: &str) -> Option<usize> {
    let words = Model::load(desk.path(folder)).ok()?.spaces().source.len();
    assert_eq!(desk.read(&format!("{folder}/dictionary.tsv")).lines().count(), words);
    Some(words)
}

/// No file can grow beyond a few kilobytes. The write that tries fails, or, if `fatal`, kills the process.
fn with_little_room(desk: &Desk, arguments: &str, fatal: bool) -> Command {
    let trap = if fatal { "" } else { "trap '' XFSZ;" };
    let mut command = desk.command("/bin/sh", "-c");
    command.args([&format!("{trap} ulimit -c 0; ulimit -f 12; exec \"$0\" {arguments}"), BINARY]);
    command
}

#[test]
fn a_full_disk_leaves_the_earlier_files_and_no_others() {
    let desk = desk_with_model();
    let outputs = ["out.vec", "out.npy", "out.bin.gz"];
    outputs.iter().for_each(|name| desk.write(name, "earlier"));
    let before = desk.names("");
    for folder in ["model", "new"] {
        fails(&mut with_little_room(&desk, &format!("{ALIGN} -o {folder}"), false), "cannot write");
    }
    for name in outputs {
        fails(&mut with_little_room(&desk, &format!("convert a.vec {name}"), false), "cannot write");
        assert_eq!(desk.read(name), "earlier");
    }
    assert_eq!((words_in(&desk, "model"), desk.names("")), (Some(60), before));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_is_an_error_even_for_the_last_bytes_of_an_archive() {
    let desk = Desk::with_spaces(3);
    std::os::unix::fs::symlink("/dev/full", desk.path("full.vec.zst")).unwrap();
    fails(&mut desk.ubdi("convert a.vec full.vec.zst"), "cannot write");
    fails(
        desk.ubdi("convert a.vec -").stdout(fs::File::options().write(true).open("/dev/full").unwrap()),
        "cannot write",
    );
}

#[test]
fn a_file_behind_standard_output_is_added_to_and_not_replaced() {
    let desk = Desk::with_spaces(3);
    desk.write("log", "earlier\n");
    let log = fs::File::options().append(true).open(desk.path("log")).unwrap();
    succeeds(desk.ubdi("convert a.vec /dev/stdout --json").stdout(log));
    assert_eq!(desk.read("log"), format!("earlier\n{}", desk.read("a.vec")));
}

#[test]
fn a_kill_in_the_middle_of_a_write_leaves_nothing_that_opens() {
    let desk = desk_with_model();
    let before = desk.names("");
    for arguments in [format!("{ALIGN} -o model"), format!("{ALIGN} -o new"), "convert a.vec out.vec".into()] {
        assert!(with_little_room(&desk, &arguments, true).status().unwrap().signal().is_some());
    }
    assert_eq!(words_in(&desk, "model"), Some(60));
    let left = Vec::from_iter(desk.names("").into_iter().filter(|name| !before.contains(name)));
    assert_eq!(left.len(), 3, "{left:?}");
    for name in left {
        assert!(name.starts_with(".ubdi-"), "{name}");
        assert_eq!([words_in(&desk, &name), words_in(&desk, &format!("{name}/new"))], [None; 2]);
        fails(&mut desk.ubdi(&format!("convert {name} -")), &name);
    }
}

#[test]
fn a_kill_at_any_moment_leaves_the_earlier_model_or_the_new_one() {
    let desk = desk_with_model();
    for delay in (0..12).map(|step| Duration::from_micros(10 << step)) {
        let (before, changed) = (desk.names(""), fs::metadata(desk.path("model")).unwrap().ino());
        let mut child = desk.ubdi(&format!("{ALIGN} -o model")).stdout(Stdio::null()).spawn().unwrap();
        let is_saving =
            || desk.names("").iter().any(|name| !before.contains(name) && desk.path(name).join("new").exists());
        while !is_saving()
            && fs::metadata(desk.path("model")).unwrap().ino() == changed
            && child.try_wait().unwrap().is_none()
        {
            thread::sleep(Duration::from_micros(100));
        }
        thread::sleep(delay);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(matches!(words_in(&desk, "model"), Some(60 | WORDS)), "after {delay:?}");
    }
    succeeds(&mut desk.ubdi(&format!("{ALIGN} -o model")));
    assert_eq!(words_in(&desk, "model"), Some(WORDS));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_and_loses_no_model() {
    let desk = desk_with_model();
    let closed = || io::pipe().unwrap().1;
    for arguments in ["convert a.vec -", "translate model a1", "evaluate model pairs.tsv --quiet", "plugins"] {
        assert_eq!(succeeds(desk.ubdi(arguments).stdout(closed())).err, "", "{arguments}");
    }
    succeeds(desk.ubdi(&format!("{} -o model", ALIGN.replace("--quiet", ""))).stdout(closed()).stderr(closed()));
    assert_eq!(words_in(&desk, "model"), Some(WORDS));
}

#[test]
fn a_read_only_folder_is_refused_and_its_model_still_opens() {
    const NOBODY: u32 = 65_534;
    let desk = desk_with_model();
    // Permissions do not bind root, and another user may not reach the binary where it was built.
    let is_root = fs::metadata(desk.path("")).unwrap().uid() == 0;
    if is_root {
        succeeds(Command::new("cp").arg(BINARY).arg(desk.path("ubdi")));
    }
    let ubdi = |arguments: &str| {
        let mut command = if is_root { desk.command(desk.path("ubdi"), arguments) } else { desk.ubdi(arguments) };
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    };
    fs::set_permissions(desk.path(""), Permissions::from_mode(0o555)).unwrap();
    for arguments in [format!("{ALIGN} -o model"), format!("{ALIGN} -o new"), "convert a.vec b.vec".into()] {
        fails(&mut ubdi(&arguments), "Permission denied");
    }
    assert!(succeeds(&mut ubdi("translate model a7 -k 1")).out.starts_with("a7\tb7"));
    fs::set_permissions(desk.path(""), Permissions::from_mode(0o755)).unwrap();
    assert_eq!(words_in(&desk, "model"), Some(60));
}

#[test]
fn a_damaged_or_newer_model_is_refused_by_name() {
    let desk = desk_with_model();
    let translate = || desk.ubdi("translate model a1");
    for name in ["model.json", "source.safetensors", "target.safetensors", "source.words.json", "target.words.json"] {
        let path = format!("model/{name}");
        let whole = fs::read(desk.path(&path)).unwrap();
        let mut flipped = whole.clone();
        flipped[whole.len() - 1] ^= 1;
        for damaged in [&whole[..whole.len() / 2], &flipped, b""] {
            desk.write(&path, damaged);
            fails(&mut translate(), name);
        }
        fs::remove_file(desk.path(&path)).unwrap();
        fails(&mut translate(), name);
        desk.write(&path, whole);
    }
    succeeds(&mut translate());
    let mut manifest: serde_json::Value = serde_json::from_str(&desk.read("model/model.json")).unwrap();
    manifest["format_version"] = 99.into();
    desk.write("model/model.json", manifest.to_string());
    fails(&mut translate(), "version 99");
}
