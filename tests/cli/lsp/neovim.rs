//! The server under a real client, which is set up by the lines in the manual.

use crate::support::{Folder, project};
use std::path::Path;
use std::process::{Command, Stdio};

#[test]
#[ignore = "needs Neovim 0.11 or later on the PATH"]
fn neovim_gets_every_sort_of_help() {
    let page = std::fs::read_to_string(project("docs/editors.md")).unwrap();
    let setup = page.split("```lua\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let folder = Folder::new();
    folder.write("init.lua", setup);
    let own_folder = Path::new(env!("CARGO_BIN_EXE_gordian")).parent().unwrap().to_path_buf();
    let path = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths([own_folder].into_iter().chain(std::env::split_paths(&path))).unwrap();
    let mut command = Command::new("nvim");
    command
        .args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l"])
        .arg(project("tests/cli/lsp/neovim.lua"));
    for variable in ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"] {
        command.env(variable, folder.path(".home"));
    }
    let output =
        command.env("PATH", path).current_dir(folder.path("")).stdin(Stdio::null()).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && printed.contains("all done"), "{printed}");
}
