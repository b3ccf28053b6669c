use kiki_signals::without_secrets;

#[test]
fn secrets_go_and_the_words_around_them_stay() {
    for (before, secret, after) in [
        ("Incorrect API key provided: ", "sk-proj-made1up2key3", "."),
        ("Authorization: ", "Bearer abc.DEF.ghi", " was refused"),
        ("Authorization: ", "Basic dXNlcjpwYXNzd29yZDE==", ""),
        ("sent Bearer ", "abc.DEF.ghi", " twice"),
        ("fatal: https://", "ada:p@ss!word", "@example.com/a.git"),
        ("postgres://", "app:letmein", "@db:5432/app"),
        ("GET /v1?key=", "plainletters", "&alt=sse"),
        ("export MY_TOKEN=", "lettersonly", " && run"),
        (r#"{"apiKey": ""#, "lettersonly", r#""}"#),
        (r#"{"password":""#, "two words", r#""}"#),
        ("the password is ", "hunter2", " for now"),
        ("DB_PASSWORD=", "a$b&c", " make"),
        ("login --password ", "letmein", " failed"),
        ("キーは", "ghp_madeUp0123456789", "です"),
        ("posted to https://", "hooks.slack.com/services/T0/B0/abc", " twice"),
        ("posted to https://", "discord.com/api/webhooks/1/abc", " twice"),
        ("posted to https://", "api.telegram.org/bot1:abc/sendMessage", " twice"),
        ("got ", "Zq8Lm2Xv9Rt4Kp7Wn3Yb6Hc1", " back"),
        ("a ", "-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----", " b"),
        ("cut off: ", "-----BEGIN PRIVATE KEY-----\nabc", ""),
    ] {
        let clean = format!("{before}[secret]{after}");
        assert_eq!(without_secrets(&format!("{before}{secret}{after}")), clean);
        assert_eq!(without_secrets(&clean), clean);
    }
}

#[test]
fn ordinary_words_stay() {
    for text in [
        "401: Invalid API key. OAuth token has expired.",
        "Which password should I use? The password is required.",
        "Missing key: ANTHROPIC_API_KEY",
        "Unexpected token: identifier\n  at /srv/app/src/task-runner.ts:12",
        "max_tokens=128000, input tokens: 210000",
        "see https://example.com/docs/errors?code=429 or write to ada@example.com",
        "run 0b9f6c1e-77aa-4a52-9d0c-5a1f0b9f6c1e at 2fd4e1c67a2d28fced849ee1bb76e7391b93eb12",
        "ServiceQuotaExceededException on claude-sonnet-4-5-20250929...",
        "どのデータベースを使いますか？",
    ] {
        assert_eq!(without_secrets(text), text);
    }
}
