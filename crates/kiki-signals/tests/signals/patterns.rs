use kiki_signals::{Area, Collector, Finding, Language, Pattern};
use kiki_slack::Message;

use crate::{DAY, HOUR, collect, in_general, reply, said, ts};

fn patterns(messages: &[Message], offset_hours: f64) -> Vec<Pattern> {
    in_general(messages).patch.summary(&|_| (offset_hours * 3600.0) as i32).patterns
}

fn findings(messages: &[Message]) -> Vec<Finding> {
    patterns(messages, 0.0).into_iter().map(|pattern| pattern.finding).collect()
}

fn repeated(times: i64, text: &str) -> Vec<Message> {
    (0..times).map(|n| said(n, "U1", text)).collect()
}

/// Two working weeks, with a message at each of these minutes after midnight UTC.
fn two_weeks(minutes: impl Iterator<Item = i64> + Clone) -> Vec<Message> {
    let days = (0..12).filter(|day| day % 7 < 5);
    days.flat_map(|day| minutes.clone().map(move |at| said(day * DAY + at * 60, "U1", "ok")))
        .collect()
}

#[test]
fn a_pattern_needs_five_observations() {
    assert_eq!(findings(&repeated(4, "LGTM, the docker build is fine")), []);
    let found = patterns(&repeated(5, "LGTM, the docker build is fine"), 0.0);
    let sign_off = found.iter().find(|pattern| pattern.finding == Finding::SignsOff).unwrap();
    assert_eq!((sign_off.count, sign_off.confidence), (5, 0.5));
}

#[test]
fn a_pattern_fades_counting_back_from_the_newest_message() {
    let confidence_after = |days| {
        let messages = [repeated(10, "LGTM"), vec![said(days * DAY, "U1", "hello")]].concat();
        let found = patterns(&messages, 0.0).into_iter().find(|it| it.finding == Finding::SignsOff);
        found.map(|pattern| (pattern.count, pattern.confidence))
    };
    assert_eq!(confidence_after(1), Some((10, 0.66)));
    assert_eq!(confidence_after(60), Some((10, 0.5)));
    assert_eq!(confidence_after(180), None);
}

#[test]
fn each_language_is_told_from_a_short_line() {
    for (text, language) in [
        ("I will deploy it tomorrow", Language::English),
        ("je déploie demain", Language::French),
        ("PR review 부탁드립니다", Language::Korean),
        ("PRのreviewお願いします", Language::Japanese),
    ] {
        assert_eq!(
            findings(&repeated(5, text))[0],
            Finding::Languages { languages: vec![language] }
        );
    }
}

#[test]
fn decisions_are_found_in_each_language() {
    for (finding, texts) in [
        (
            Finding::AsksForData,
            ["Do we have numbers?", "On a des chiffres ?", "근거가 있나요?", "根拠はありますか"],
        ),
        (
            Finding::SeeksAgreement,
            ["Any objections?", "Qu’en pensez-vous ?", "어떻게 생각하세요?", "どう思いますか"],
        ),
        (Finding::SignsOff, ["Ship it", "Je valide", "승인합니다", "承認します"]),
    ] {
        for text in texts {
            assert!(findings(&repeated(5, text)).contains(&finding), "{text}");
        }
    }
    assert!(!findings(&repeated(5, "&gt; LGTM\n```approved```")).contains(&Finding::SignsOff));
}

#[test]
fn lists_code_and_length_are_seen() {
    let found = findings(&repeated(5, &format!("{}\n• one\n• two\n```x```", "word ".repeat(50))));
    for finding in [Finding::LongMessages, Finding::Lists, Finding::CodeBlocks] {
        assert!(found.contains(&finding), "{finding:?}");
    }
}

#[test]
fn hours_and_days_are_those_of_the_teams_zone() {
    // 09:00 to 17:00 in India.
    let messages = two_weeks((210..690).step_by(30));
    let says: Vec<_> = patterns(&messages, 5.5).into_iter().map(|pattern| pattern.says).collect();
    assert_eq!(
        says[1..],
        ["People are active from 09:00 to 17:00.", "Working days are Monday to Friday."]
    );
    let found = patterns(&messages, -12.5);
    assert_eq!(found[1].finding, Finding::WorkingHours { from: 15, to: 23 });
    assert_eq!(found[2].finding, Finding::WorkingDays { days: vec![0, 1, 2, 3, 6] });
    assert_eq!(patterns(&messages, -7.5)[1].finding, Finding::WorkingHours { from: 20, to: 4 });
}

#[test]
fn one_busy_day_or_a_round_the_clock_team_has_no_working_hours() {
    for messages in [repeated(500, "ok"), two_weeks((0..1440).step_by(60))] {
        assert!(!findings(&messages).iter().any(|it| matches!(it, Finding::WorkingHours { .. })));
    }
}

#[test]
fn the_reply_time_ignores_a_persons_replies_to_themselves() {
    let thread = |day: i64| {
        let at = day * DAY;
        let parent = Message { thread_ts: Some(ts(at)), ..said(at, "U1", "Anyone?") };
        [
            parent,
            reply(at + 60, "U1", at),
            reply(at + 90 * 60, "U2", at),
            reply(at + 9 * HOUR, "U3", at),
        ]
    };
    let found = findings(&(0..5).flat_map(thread).collect::<Vec<_>>());
    assert!(found.contains(&Finding::ReplyTime { minutes: 120 }), "{found:?}");
    assert!(found.contains(&Finding::Threads));
}

#[test]
fn a_channels_topics_are_what_the_others_do_not_share() {
    let channels = [
        ("infra", "the sprint needs a k8s cluster"),
        ("ventes", "le sprint et la facturation"),
        ("seoul", "sprint 대시보드를 배포했습니다"),
        ("tokyo", "sprint の請求書とオンボーディングです"),
    ]
    .map(|(name, text)| (name, repeated(5, text)));
    let messages = channels.iter().flat_map(|(name, all)| all.iter().map(move |it| (*name, it)));
    let found = collect(messages).patch.summary(&|_| 0).patterns;
    let says: Vec<_> =
        found.iter().map(|it| &it.says).filter(|says| says.starts_with('#')).collect();
    assert_eq!(
        says,
        [
            "#infra is about cluster and Kubernetes.",
            "#seoul is about 대시보드 and 배포.",
            "#tokyo is about オンボーディング and 請求書.",
            "#ventes is about facturation.",
        ]
    );
}

#[test]
fn a_rule_said_twice_is_one_convention_that_links_to_the_newest() {
    let messages =
        [said(0, "U1", "Never deploy on Fridays."), said(9, "U2", "never deploy on fridays!")];
    let found = in_general(&messages).patch.candidates();
    assert_eq!((found.len(), found[0].count), (1, 2));
    assert_eq!(found[0].link, "https://slack.com/archives/GENERAL/p1704067209000000");
}

#[test]
fn a_later_reading_times_a_reply_only_if_it_was_its_threads_first() {
    let reply_time = |earlier_replier: &str| {
        let mut collector = Collector::default();
        let channel = collector.channel("C1", "eng");
        for parent in 0..5 {
            let to_u1 = |reply| Message { parent_user_id: "U1".into(), ..reply };
            collector.open_thread(channel, ts(parent));
            collector.recall(channel, &to_u1(reply(parent + 60, earlier_replier, parent)));
            collector.add(channel, &to_u1(reply(parent + 2 * DAY, "U3", parent)));
        }
        let found = collector.finish().patch.summary(&|_| 0).patterns;
        found.into_iter().find(|it| it.area == Area::Rhythm).map(|it| it.says)
    };
    assert_eq!(reply_time("U1").unwrap(), "A first reply usually takes more than a day.");
    assert_eq!(reply_time("U2"), None);
}
