//! Training that is stopped, killed or out of disk space.

use crate::workspace::{TRAIN, Workspace};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

fn logged_steps(workspace: &Workspace) -> usize {
    workspace.read("broken/losses.csv").iter().filter(|&&byte| byte == b'\n').count().saturating_sub(1)
}

/// A run that never ends by itself, once it has logged `more` steps than there are now.
fn running(workspace: &Workspace, more: usize) -> Child {
    let mut child = workspace.command(&format!("{TRAIN} -o broken --steps 1000000 -q")).spawn().unwrap();
    wait_for_steps(workspace, &mut child, more);
    child
}

fn wait_for_steps(workspace: &Workspace, child: &mut Child, more: usize) {
    let target = logged_steps(workspace) + more;
    while logged_steps(workspace) < target && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(1));
    }
}

#[test]
fn training_survives_twenty_kills_ctrl_c_and_a_full_disk() {
    let (workspace, mut random) = (Workspace::for_training(), ChaCha8Rng::seed_from_u64(0));
    // Most of the time goes into saving, and the schedule's length changes nothing.
    let settings = String::from_utf8(workspace.read("tiny.toml")).unwrap();
    workspace
        .write("tiny.toml", settings.replace("save_every = 5", "save_every = 2\nrecipe.decay_share = 0"));
    for round in 0..20 {
        // Every fourth kill comes while it starts.
        let (steps, wait) = if round % 4 == 0 { (0, 400_000) } else { (random.random_range(1..4), 60_000) };
        let mut child = running(&workspace, steps);
        sleep(Duration::from_micros(random.random_range(0..wait)));
        child.kill().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(9), "it had failed in round {round}");
    }

    let mut child = running(&workspace, 3);
    Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap();
    assert!(child.wait().unwrap().success());
    let saved = workspace.succeed("info broken/checkpoint.safetensors");
    assert!(saved.contains(&format!("after step {}\n", logged_steps(&workspace))), "{saved}");

    // A limit on file size makes writes fail as they do on a full disk.
    let rest = format!("{TRAIN} --steps {}", logged_steps(&workspace) + 3);
    let checkpoint = workspace.read("broken/checkpoint.safetensors");
    let output =
        workspace.limited("trap '' XFSZ; ulimit -f 40", &format!("{rest} -o broken")).output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("cannot be written")
    );
    assert!(workspace.read("broken/checkpoint.safetensors") == checkpoint);

    let [broken, unbroken] = ["broken", "unbroken"].map(|run| {
        workspace.succeed(&format!("{rest} -o {run}"));
        ["model.safetensors", "losses.csv"].map(|file| workspace.read(&format!("{run}/{file}")))
    });
    assert!(broken == unbroken);
}

/// A run after a hangup. `action` is what it inherits for that signal: the tests may be under `nohup` too.
#[allow(unsafe_code, reason = "no safe call sets a child's signal action")]
fn after_hangup(workspace: &Workspace, action: libc::sighandler_t) -> Child {
    let mut command = workspace.command(&format!("{TRAIN} -o broken --steps 1000000 -q"));
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::signal(libc::SIGHUP, action);
            Ok(())
        });
    }
    let mut child = command.spawn().unwrap();
    wait_for_steps(workspace, &mut child, 2);
    Command::new("sh").arg("-c").arg(format!("kill -HUP {}", child.id())).status().unwrap();
    wait_for_steps(workspace, &mut child, 50);
    child
}

#[test]
fn a_closed_terminal_saves_and_stops_unless_the_run_is_under_nohup() {
    let workspace = Workspace::for_training();
    let [plain, under_nohup] = [libc::SIG_DFL, libc::SIG_IGN].map(|action| {
        let mut child = after_hangup(&workspace, action);
        let status = child.try_wait().unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        status
    });
    assert!(plain.is_some_and(|status| status.success()));
    assert_eq!(under_nohup, None);
}
