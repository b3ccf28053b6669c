//! The ways in which adapters, agents' commands and providers say each thing.
//!
//! A phrase is lower-case words without punctuation. `a|b` is either word, and `..` is up to five
//! words of any kind. As regular expressions they would take about ten times as long to prepare,
//! and every hook starts afresh.

use super::kinds::Kind;

/// What a phrase shows. When an error has several, the earliest here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// The provider says that the limit is its own, and not the account's.
    ProviderBusy,
    /// Only a model's provider says this of a limit.
    SpentPlan,
    FullContext,
    /// The saved conversation is gone, or the provider refuses what it holds.
    LostSession,
    /// Only an agent's command or its provider says this of a login.
    ProviderLogin,
    BrokenWorkspace,
    /// A limit that is not the provider's, such as one on turns or memory.
    LocalLimit,
    BadSetUp,
    Throttled,
    Refused,
    /// Paperclip says this of missing credentials too.
    IncompleteConfiguration,
    Unreachable,
    TimedOut,
    /// A limit that is not named.
    SomeLimit,
    /// An HTTP status with no words that explain it.
    RefusedStatus,
    FailedStatus,
    /// An HTTP status that a wrong address or model name gives.
    WrongAddress,
    /// A file is missing or locked, which has many causes.
    FileTrouble,
    /// Names a service that an agent uses and that is not its provider. It means nothing alone.
    OtherService,
}

impl Sign {
    pub fn kind(self) -> Kind {
        match self {
            Sign::SpentPlan | Sign::Throttled | Sign::SomeLimit => Kind::Limit,
            Sign::FullContext => Kind::Context,
            Sign::LostSession => Kind::Session,
            Sign::ProviderLogin | Sign::Refused | Sign::RefusedStatus => Kind::Login,
            Sign::BrokenWorkspace | Sign::FileTrouble => Kind::Workspace,
            Sign::BadSetUp | Sign::IncompleteConfiguration | Sign::WrongAddress => Kind::SetUp,
            Sign::ProviderBusy | Sign::Unreachable | Sign::FailedStatus => Kind::Provider,
            Sign::TimedOut => Kind::Timeout,
            Sign::LocalLimit | Sign::OtherService => Kind::Unknown,
        }
    }

    /// Whether it only suggests its kind, as a bare status does.
    pub fn is_hint(self) -> bool {
        self >= Sign::TimedOut
    }

    /// Whether a service other than the model's provider could have said it.
    pub fn fits_any_service(self) -> bool {
        use Sign::*;
        matches!(self, Throttled | Refused | Unreachable | SomeLimit)
            || matches!(self, RefusedStatus | FailedStatus | WrongAddress)
    }
}

#[rustfmt::skip]
pub const PHRASES: &[(Sign, &[&str])] = &[
    (Sign::ProviderBusy, &["not your usage|plan|rate limit"]),
    (Sign::SpentPlan, &[
        "usage|session|weekly|monthly|daily|hourly|hour|spend|spending|plan|billing limit|limits|cap",
        "hit|reached your .. limit|limits|cap", "limit .. resets", "extra usage",
        "provider|insufficient quota|credit|credits|balance|funds", "credit balance",
        "out of .. credits|credit|usage", "no|more|enough credits", "credits .. exhausted|depleted",
        "exhausted your .. capacity|quota|credits", "exceeded your current quota",
        "tokens|requests per min|minute|day", "payment required", "billing hard|error|details",
        "premium|fast request|requests .. limit|allowance|exhausted|used",
        "insufficient .. funds|balance|credits", "balance .. low|insufficient|exhausted", "recharge",
        "usage|allowance|budget|credits .. exceeded|exhausted|depleted", "included|free usage|tier",
        "used .. all|up .. usage|credits|allowance|quota", "upgrade your plan", "upgrade to pro|plus",
        "too many tokens please wait", "throttling exception",
    ]),
    (Sign::FullContext, &[
        "context window|length|overflow|limit|size", "context .. full|overflowed|exhausted",
        "prompt|input|conversation|thread|transcript|history|context|session .. too long|large|big",
        "request|payload|message|messages|body .. too long|large|big", "413", "e2big",
        "argument list too long", "command line is too long", "too many .. tokens",
        "input|prompt .. exceeds|exceeded .. maximum|max|limit|length|tokens",
        "token count .. exceeds|exceeded", "maximum context|prompt|input", "model token limit",
        "reduce the length", "compaction failed", "error during compaction", "failed to compact",
        "autocompact .. thrashing",
        "spawn enametoolong", "string too long", "too long|large for .. model|context",
    ]),
    (Sign::LostSession, &[
        "no .. conversation|conversations|rollout|session|sessions|thread found", "no such session",
        "unknown|invalid session|thread|conversation|chat", "missing|stale rollout",
        "session|thread|conversation|chat|checkpoint|response .. not found",
        "session|thread|conversation|rollout .. not exist", "session|thread|conversation .. no longer exists",
        "session|thread|conversation|rollout|transcript .. corrupt|corrupted", "resource not found .. session",
        "failed|unable|cannot|not .. resume", "not be resumed", "error resuming", "resume failed",
        "resume requires .. session", "failed|unable to load session|thread|conversation|rollout",
        "thinking block|blocks", "previous message id", "not process image", "invalid encrypted content",
        "encrypted content .. not", "tool use ids were found without", "no tool output found",
    ]),
    (Sign::ProviderLogin, &[
        "claude|codex|gemini|opencode|cursor|grok|kimi|copilot|acpx|agent auth|login",
        "oauth token|session .. expired|revoked|invalid",
        "refresh token .. expired|revoked|reused|used|invalidated|invalid", "invalid x api key",
        "interactive oauth|login|auth|authentication", "requires .. api key",
    ]),
    (Sign::BrokenWorkspace, &[
        "not .. git|trusted repository|repo|directory|checkout|folder", "worktree|worktrees",
        "workspace|workspaces|checkout|cwd .. failed|invalid|missing|mismatch|dirty|unavailable|corrupt",
        "workspace|cwd|repository|branch .. not exist|found|writable|reusable|accessible|clean",
        "working directory|tree|copy", "dubious ownership", "merge|rebase conflict|conflicts",
        "unmerged files|paths", "uncommitted changes", "local changes .. overwritten",
        "another git process", "detached head", "unrelated histories", "invalid reference",
        "failed|unable|cannot|not .. clone|checkout|chdir", "git clone|fetch|checkout .. failed",
        "no space left", "disk quota|full", "disk is full", "enospc|edquot|erofs",
        "read only file|filesystem",
        "already checked out", "branch .. already exists", "find remote ref", "unknown revision",
        "pathspec", "bad object|revision", "not a valid object|ref", "cannot lock ref",
        "unable to create .. file exists", "workspace|folder trust", "untrusted workspace|folder",
    ]),
    (Sign::LocalLimit, &[
        "turn|turns|step|memory|heap|recursion|stack|file|size|iteration|depth|cpu limit",
        "max|maximum .. turns", "out of memory", "output token|tokens maximum|limit",
    ]),
    (Sign::BadSetUp, &[
        "command|executable|binary|cli|adapter|module|package .. not found|installed|executable|resolvable",
        "not found in|on path", "not recognized as an internal", "exec format error",
        "spawn .. enoent|eacces|einval|eperm|enoexec", "failed|unable|cannot|not .. spawn|launch",
        "exit|exited .. 126|127", "cannot find module|package", "no module named",
        "model .. not supported|found|exist|available|allowed|enabled|configured",
        "model .. unsupported|deprecated|retired|decommissioned|required", "models not found",
        "unknown|invalid|unsupported model|adapter|option|flag|engine|provider",
        "unexpected|unrecognized|unknown argument|arguments|option|property",
        "issue with the selected model", "not a valid model", "cannot use this model",
        "configured .. model .. unavailable", "no endpoints found", "invalid agent params",
        "missing .. command|url|binding|bindings|environment", "url missing|invalid|protocol",
        "environment variable .. missing|required|unset|set", "secret .. not found|bound",
        "engine unavailable", "backend missing", "adapter .. requires", "pairing required",
        "requires .. version|node", "version .. too old", "cannot be used|launched|run with|inside|as",
        "failed|unable|cannot|not .. start command|process|agent", "env node|bash|python|python3|bun",
        "version .. incompatible|unsupported", "incompatible .. version", "runs|node|platform unsupported",
        "unsupported|invalid value|parameter", "not supported with|for|by", "cannot use both",
        "mutually exclusive", "when using .. requires", "adapter config", "invalid .. url",
        "model .. no longer", "no models", "no model|provider .. configured|selected|specified",
        "requires .. bash|bubblewrap|docker|sandbox", "not found error .. model",
        "not have access to .. model", "required .. not installed", "exited before initialize",
    ]),
    (Sign::Throttled, &[
        "rate limit|limits|limited|limiting", "ratelimit|ratelimited|throttled|throttling",
        "too many .. requests", "429|402", "quota|quotas", "resource .. exhausted",
        "concurrency|request limit",
        "too frequent|frequently", "slow down",
    ]),
    (Sign::Refused, &[
        "unauthorized|unauthorised|unauthenticated|reauthenticate|relogin", "401",
        "authentication|authorization|auth|login .. required|failed|failure|error|expired|invalid|missing",
        "failed|unable|not|please|must|re .. authenticate|authenticated", "auth method",
        "not logged|signed in", "logged|signed out", "log|sign in again|required|to",
        "please|must|run|requires .. login|signin", "please|must log|sign in",
        "invalid|incorrect|missing|expired|revoked|no|bad|wrong .. credentials|credential|apikey",
        "invalid|incorrect|missing|expired|revoked|no|bad|wrong .. api|bearer|access|oauth|auth key|token",
        "api key .. invalid|expired|missing|revoked|required|disabled|not|rejected",
        "token|credentials|credential|subscription .. expired|revoked|invalidated|rejected",
        "token|credentials .. invalid", "token mismatch", "token refresh failed", "invalid grant",
        "session has expired", "not load .. credentials", "expired token",
        "account|organization .. disabled|suspended|deactivated|banned",
        "account|organization does not have access",
        "resolve authentication", "specify|set|provide .. api key", "missing|insufficient scope|scopes",
        "login|subscription .. expired|lapsed|inactive", "token not provided",
    ]),
    (Sign::Unreachable, &[
        "overloaded", "high demand|load", "at|over|no capacity",
        "service|server|provider|upstream|api|gateway|temporarily .. unavailable|unreachable|down",
        "internal server error", "server error|errors", "server had an error", "bad gateway",
        "gateway timeout|closed", "gateway time out", "upstream error|connect|request",
        "no healthy upstream", "provider returned error", "transient upstream|network",
        "econnrefused|econnreset|econnaborted|enotfound|ehostunreach|enetunreach|getaddrinfo",
        "connect|read etimedout", "connect|connection timeout", "connection timed out", "eai again",
        "connection .. refused|reset|error|failed|lost|closed", "unable|failed|cannot|not to connect|reach",
        "not|cannot connect|reach", "network .. error|unreachable|failure|unavailable",
        "stream .. disconnected|interrupted|error|closed|ended", "stream idle timeout",
        "socket hang up", "socket .. closed", "fetch failed", "error sending request",
        "not resolve host", "name resolution", "dns error|lookup", "tls|ssl handshake|error",
        "certificate .. expired|failed", "self signed certificate", "websocket .. closed|error",
        "empty|malformed .. response", "api error .. timed|timeout", "reconnecting", "connect failed",
        "error occurred while processing your", "gateway|provider not connected|responding|reachable",
        "server|servers|service|model .. busy", "premature close", "other side closed",
    ]),
    (Sign::TimedOut, &[
        "timeout|timedout|etimedout", "timed|time out", "deadline exceeded", "time limit",
        "took too long", "no output|response for|within|after", "not finish|respond|complete within",
        "inactivity",
    ]),
    (Sign::IncompleteConfiguration, &[
        "configuration|config .. incomplete|invalid|missing|error|required", "not configured",
        "invalid|missing|incomplete|loading .. configuration|config",
    ]),
    (Sign::SomeLimit, &["limit|limits .. reached|exceeded|hit", "reached|exceeded .. limit"]),
    (Sign::RefusedStatus, &["403", "forbidden", "permission error"]),
    (Sign::FailedStatus, &["500|502|503|504|520|521|522|523|524|529", "try again later"]),
    (Sign::WrongAddress, &["api error .. 404|405", "unexpected status 404|405", "404 .. model"]),
    (Sign::FileTrouble, &[
        "no such file or directory", "enoent|eacces|eperm|enotdir|eisdir", "permission denied",
        "directory|folder .. not exist",
    ]),
    (Sign::OtherService, &[
        "git|gitlab|bitbucket|gh|ssh|publickey", "github api|token|app|rate|login|auth",
        "for the remote", "remote repository|invalid|permission", "fatal authentication|unable|could",
        "npm|pnpm|yarn|pip|cargo|docker|registry|kubectl|terraform|mcp|webhook|slack|jira|stripe",
        "postgres|postgresql|psql|mysql|redis|database|smtp", "failed for user",
        "test|tests|assertion failed|error",
    ]),
];

/// Providers that answer in Chinese, which has no spaces to find words by.
pub const UNSPACED: &[(Sign, &[&str])] = &[
    (Sign::SpentPlan, &["余额不足", "额度不足", "使用上限", "配额", "欠费"]),
    (Sign::FullContext, &["上下文长度", "上下文过长"]),
    (Sign::Throttled, &["速率限制", "过于频繁", "频率过高", "并发数过高"]),
    (Sign::Refused, &["令牌已过期", "无效的令牌", "身份验证失败", "认证失败", "鉴权失败"]),
    (Sign::Unreachable, &["服务器繁忙", "负载已饱和", "网络错误"]),
];
