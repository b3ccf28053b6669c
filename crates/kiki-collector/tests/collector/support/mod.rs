pub mod archive;
pub mod server;
pub mod slack;

use std::ffi::OsStr;
use std::process::Command;

use serde_json::{Value, json};

pub const RULE: &str = "From now on, every migration needs a rollback script.";

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {}", self.stderr))
    }

    #[track_caller]
    pub fn assert_ends(&self, status: i32, saying: &str) {
        assert_eq!(self.status, status, "{}", self.stderr);
        assert!(self.stderr.contains(saying), "no `{saying}` in: {}", self.stderr);
    }

    #[track_caller]
    pub fn assert_hides(&self, secret: &str) {
        assert!(!self.stdout.contains(secret), "{}", self.stdout);
        assert!(!self.stderr.contains(secret), "{}", self.stderr);
    }
}

/// Runs with nothing but `env`, so that no real token or address can take part.
pub fn run(args: &[impl AsRef<OsStr>], env: &[(&str, &str)]) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kiki-collector"));
    let output = command.args(args).env_clear().envs(env.iter().copied()).output().unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn said(user: &str, seconds: u64, text: &str) -> Value {
    json!({ "type": "message", "user": user, "ts": format!("{seconds}.000100"), "text": text })
}

pub fn with(mut message: Value, fields: Value) -> Value {
    message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    message
}
