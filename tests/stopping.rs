//! Time and memory limits hold in every phase. Times here are only far bounds, to catch what never stops.

#![cfg(target_os = "linux")]

mod support;

use std::io::Write;
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use nix::time::{ClockId, clock_gettime};
use puzzler::Options;
use rustix::process::{Pid, Signal, kill_process};
use support::{command, parse, random, seeds};

const OPEN_BOARD: &str = "input { read r, c; grid r by c filled '.' }\ncells { '.' f: pass }\npiece p = shown '*'\n";

/// Runs some rules on an open board. Nothing reads the output, and the input is never closed if it is empty.
fn start(rules: &str, size: &str, options: &str) -> (Child, tempfile::NamedTempFile) {
    let spec = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&spec, format!("{OPEN_BOARD}{rules}")).unwrap();
    let mut command = command();
    command.arg("run").arg(spec.path()).args(options.split_whitespace());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    if !size.is_empty() {
        child.stdin.take().unwrap().write_all(size.as_bytes()).unwrap();
    }
    (child, spec)
}

/// Waits for exit status 3, and gives the messages and the peak memory in megabytes.
#[track_caller]
fn stopped(mut child: Child) -> (String, usize) {
    let (began, mut peak) = (Instant::now(), 0);
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        peak = kilobytes.map_or(peak, |number| number.parse::<usize>().unwrap() >> 10);
        if began.elapsed() > Duration::from_secs(20) {
            child.kill().unwrap();
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    let ended = child.wait_with_output().unwrap();
    let said = String::from_utf8(ended.stderr).unwrap();
    assert_eq!(ended.status.code(), Some(3), "{said}");
    (said, peak)
}

#[test]
fn the_time_limit_ends_any_phase() {
    let nested = (0..9).fold("row".to_owned(), |inner, _| format!("count(adjacent: {inner} > 0)"));
    for (rules, size) in [
        (format!("headings 8\ngoal g: count({nested} > 0)").as_str(), "5 5"),
        ("place (r * c / 2) block on f\ngoal g: count solutions", "500 500"),
        ("place any p on f\ngoal blocked_write: find all", "6 6"),
        ("goal blocked_read: 1", ""),
    ] {
        let (child, _spec) = start(rules, size, "--time-limit 0.3");
        let (said, _) = stopped(child);
        assert!(said.contains("time limit"), "{rules}\n{said}");
    }
}

#[test]
fn one_interrupt_ends_a_blocked_write() {
    let (mut child, _spec) = start("place any p on f\ngoal g: find all", "6 6", "");
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    std::thread::sleep(Duration::from_millis(300));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(stopped(child).0.contains("interrupted"));
}

#[test]
fn one_interrupt_ends_a_wait_for_input() {
    let (child, _spec) = start("goal g: count(f)", "", "");
    let catches_interrupts = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() >> (Signal::INT.as_raw() - 1) & 1 == 1
    };
    while !catches_interrupts() {
        std::thread::sleep(Duration::from_millis(5));
    }
    std::thread::sleep(Duration::from_millis(100));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(stopped(child).0, "");
}

#[test]
fn the_peak_stays_near_the_memory_limit() {
    for (rules, size) in [
        ("start at any f heading any of all\ngoal g: maximize distance", "5000 5000"),
        ("place any p on f\ngoal g: count solutions where no(p: count(adjacent: p) > 0)", "1500 1500"),
        ("goal g: find", "9000 9000"),
    ] {
        let (child, _spec) = start(rules, size, "--memory-limit 120M");
        let (said, peak) = stopped(child);
        assert!(said.contains("memory limit") && peak <= 150, "{rules}: {peak} MB, {said}");
    }
}

/// The gaps are in the thread's own processor time, so a busy machine does not lengthen them.
#[test]
fn the_library_polls_its_budget_often() {
    const LONGEST_GAP: Duration = Duration::from_millis(400);
    let now = || Duration::from(clock_gettime(ClockId::CLOCK_THREAD_CPUTIME_ID).unwrap());
    for seed in seeds(60) {
        let (text, small) = random::case(seed);
        let (header, rows) = small.split_once('\n').unwrap();
        let widened: String = rows.lines().map(|row| row.repeat(200 / row.len()) + "\n").collect();
        let grid = format!("{header}\n{}", widened.repeat(200 / rows.lines().count()));

        let polls = Arc::new(Mutex::new(vec![now()]));
        let (mut options, record) = (Options::default(), Arc::clone(&polls));
        options.budget.threads = Some(1);
        options.budget.deadline = Some(Instant::now() + Duration::from_millis(150));
        options.budget.observer = Some(Arc::new(move |_| record.lock().unwrap().push(now())));
        let _ = parse(&text).run(grid.as_str(), &options, |_| Ok(()));

        let mut polls = polls.lock().unwrap();
        polls.push(now());
        let longest = polls.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap();
        assert!(longest < LONGEST_GAP, "seed {seed}: no poll for {longest:?} in\n{text}\n{small}");
    }
}
