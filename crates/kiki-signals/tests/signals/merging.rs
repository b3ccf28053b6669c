use kiki_signals::{Collector, MAX_CANDIDATES, MAX_DAYS, Patch, Profile};
use kiki_slack::Message;
use proptest::{collection::vec, prelude::*, sample::Index};

use crate::{DAY, HOUR, START, collect, json, said};

const CHANNELS: [&str; 3] = ["eng", "ops", "product"];
const TEXTS: [&str; 6] = [
    "Never deploy on Fridays.",
    "LGTM, the docker image builds",
    "Qu'en pensez-vous pour la facturation ?",
    "배포 전에 반드시 테스트를 돌려주세요.",
    "alpha bravo charlie delta echo foxtrot golf hotel india",
    "今後はPRにスクリーンショットを添付しましょう。",
];

type History = Vec<(&'static str, Message)>;

/// Twelve days of distinct messages, some of them replies.
fn history() -> impl Strategy<Value = History> {
    let message = (0..3_usize, 0..12 * 24_i64, 0..6_usize, 0..3_u8, any::<Option<Index>>());
    vec(message, 0..120).prop_map(|mut drawn| {
        drawn.sort_by_key(|(_, hour, ..)| *hour);
        let mut history = History::new();
        for (second, (channel, hour, text, user, parent)) in (0..).zip(drawn) {
            let message = said(hour * HOUR + second, &format!("U{user}"), TEXTS[text]);
            history.push(match parent.filter(|_| second > 0).map(|it| it.get(&history)) {
                Some((channel, to)) => {
                    (*channel, Message { thread_ts: to.thread_ts.or(Some(to.ts)), ..message })
                }
                None => (CHANNELS[channel], message),
            });
        }
        history
    })
}

fn patch_of(history: &[(&str, Message)], hours: std::ops::Range<i64>) -> Patch {
    let within = |message: &Message| hours.contains(&((message.ts.seconds() - START) / HOUR));
    collect(history.iter().filter(|(_, m)| within(m)).map(|(channel, m)| (*channel, m))).patch
}

fn merged(patches: impl IntoIterator<Item = Patch>) -> Profile {
    let mut profile = Profile::default();
    patches.into_iter().for_each(|patch| profile.merge(patch));
    profile
}

fn period() -> impl Strategy<Value = std::ops::Range<i64>> {
    (0..288_i64, 0..288_i64).prop_map(|(a, b)| a.min(b)..a.max(b))
}

/// A patch that is at, or well on its way to, both bounds.
fn large_patch(seed: i64) -> Patch {
    let messages = (0..700).map(|n| {
        let text = format!("Never deploy service {} on Fridays.", (n * seed) % 331);
        (CHANNELS[(n + seed) as usize % 3], said((n * seed % 900) * DAY + seed, "U1", &text))
    });
    patch_of(&messages.collect::<History>(), 0..i64::MAX)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn the_order_of_reading_changes_nothing(
        (history, shuffled) in history().prop_flat_map(|it| (Just(it.clone()), Just(it).prop_shuffle())),
    ) {
        prop_assert_eq!(patch_of(&history, 0..288), patch_of(&shuffled, 0..288));
    }

    #[test]
    fn periods_merge_alike_in_any_order_and_number_of_times(
        history in history(),
        periods in vec(period(), 3),
        again in vec(0..3_usize, 0..6),
    ) {
        let patch = |index: usize| patch_of(&history, periods[index].clone());
        let once = merged([0, 1, 2].map(patch));
        prop_assert_eq!(&once, &merged(again.into_iter().chain([2, 0, 1]).map(patch)));
        prop_assert_eq!(&once, &merged([patch(0), merged([2, 1].map(patch))]));
    }

    #[test]
    fn periods_that_meet_or_overlap_count_each_message_once(history in history(), cut in 0..264_i64, overlap in 0..25_i64) {
        let parts = merged([patch_of(&history, 0..cut + overlap), patch_of(&history, cut..288)]);
        prop_assert_eq!(parts.messages(), history.len() as u64);
        let whole = patch_of(&history, 0..288);
        prop_assert_eq!(parts.sightings(), whole.sightings());
    }

    #[test]
    fn a_period_that_was_read_before_changes_nothing(history in history(), part in period()) {
        let whole = patch_of(&history, 0..288);
        prop_assert_eq!(&merged([whole.clone(), patch_of(&history, part)]), &whole);
    }

    #[test]
    fn slices_add_up_to_their_collection(history in history(), cut in 0..288_i64) {
        let mut sum = patch_of(&history, 0..cut);
        sum.add_part(patch_of(&history, cut..288));
        let whole = patch_of(&history, 0..288);
        prop_assert_eq!(sum.summary(&|_| 0).heat_map, whole.summary(&|_| 0).heat_map);
    }

    #[test]
    fn any_text_yields_a_patch_that_is_valid(texts in vec("(\\PC|[<>`:&@#|\n\"«「,. ]|Never use |必ず|하지 마세요|ﾞ|İ){0,40}", 1..4)) {
        let messages: History = (0..).zip(&texts).flat_map(|(n, text)| {
            (0..3).map(move |repeat| ("eng", said(n * 3 + repeat, "U1", text)))
        }).collect();
        let patch = patch_of(&messages, 0..1);
        prop_assert_eq!(patch.clone().validated(START * 1000), Ok(patch));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(6))]

    #[test]
    fn full_profiles_merge_alike_in_any_order(seeds in vec(1..800_i64, 4)) {
        let patches: Vec<_> = seeds.into_iter().map(large_patch).collect();
        let forwards = merged(patches.clone());
        prop_assert!(forwards.messages() <= 700 * 4);
        prop_assert_eq!(forwards, merged(patches.into_iter().rev()));
    }
}

/// Past every bound: 3,000 days of channels and 6,000 conventions.
fn overflowing() -> History {
    let message = |n: i64| {
        let text = format!(
            "Never deploy service {n} on Fridays. The widget{} failed",
            ["s", "z"][n as usize % 2]
        );
        (CHANNELS[n as usize % 3], said(n / 6 * DAY + n % 6, "U1", &text))
    };
    (0..6000).map(message).collect()
}

#[test]
fn past_the_bounds_the_newest_stay_however_the_reading_was_ordered_or_split() {
    let history = overflowing();
    let forwards = collect(history.iter().map(|(channel, message)| (*channel, message)));
    assert_eq!(forwards.counts.human, 6000);
    assert_eq!(forwards.heat_map(&|_| 0).by_hour()[0], 6000);
    assert_eq!(forwards.patch.messages(), 2 * MAX_DAYS as u64);
    assert_eq!(forwards.patch.period().unwrap().1, START + 1000 * DAY);
    assert_eq!(forwards.patch.sightings().len(), MAX_CANDIDATES);

    let per_channel = CHANNELS.map(|name| {
        let mut collector = Collector::default();
        let key = collector.channel(&name.to_uppercase(), name);
        for (_, message) in history.iter().rev().filter(|(channel, _)| *channel == name) {
            collector.add(key, message);
        }
        collector
    });
    assert!(Collector::finish_together(per_channel.into()) == forwards);
}

#[test]
fn the_largest_patch_of_a_busy_workspace_fits_a_request() {
    let words = (0..6)
        .map(|n| format!(r#""{}{}":999"#, "가".repeat(7), ['가', '나', '다', '라', '마', '바'][n]));
    let day = format!(
        r#"{{"halfHours":{:?},"marks":{:?},"replies":{:?},"span":[1000000000,86399999999],"words":{{{}}},
            "tools":{{"Elasticsearch":99,"Kubernetes":99,"Confluence":99,"Prometheus":99}}}}"#,
        [99; 48],
        [999; 12],
        [99; 9],
        words.collect::<Vec<_>>().join(",")
    );
    let channels = (0..MAX_DAYS)
        .map(|n| format!(r#""C{n:010}":{{"name":"{}","days":{{"19000":{day}}}}}"#, "n".repeat(30)));
    let sighting = format!(
        r#"{{"ts":"1600000000.000000","channel":"C0000000001","channelName":"general","text":"{}"}}"#,
        "必".repeat(280)
    );
    let (channels, sightings) =
        (channels.collect::<Vec<_>>().join(","), vec![sighting; MAX_CANDIDATES].join(","));
    let text = format!(r#"{{"version":1,"channels":{{{channels}}},"conventions":[{sightings}]}}"#);
    let patch = serde_json::from_str::<Patch>(&text).unwrap().validated(START * 1000).unwrap();
    let requests = patch.in_requests();
    let largest = requests.iter().map(|request| json(request).len()).max().unwrap();
    assert!(largest < 990_000, "{largest}");
    assert_eq!(requests.iter().map(|it| it.sightings().len()).sum::<usize>(), MAX_CANDIDATES);
}

#[test]
fn two_periods_that_meet_within_a_half_hour_give_every_count_of_both() {
    let history: History =
        (0..40).map(|n| ("eng", said(n, "U1", "The docker image builds"))).collect();
    let part = |range: std::ops::Range<usize>| patch_of(&history[range], 0..1);
    let both = merged([part(0..25), part(25..40), part(0..25), part(30..35)]);
    assert_eq!(both.summary(&|_| 0), part(0..40).summary(&|_| 0));
    assert_eq!(merged([both, part(0..40)]), part(0..40));
}

#[test]
fn neither_weak_nor_repeated_rules_push_out_a_strong_one() {
    let noise = (1..6000).flat_map(|n| {
        [format!("<@U2> never load module m{n} twice"), "Never deploy on Fridays.".into()]
    });
    let texts = ["Never skip a review.".to_owned()].into_iter().chain(noise);
    let history: History =
        (0..).zip(texts).map(|(n, text)| ("eng", said(n, "U1", &text))).collect();
    let candidates = patch_of(&history, 0..9).candidates();
    assert_eq!(candidates.last().unwrap().text, "Never skip a review.");
    assert!(candidates.len() <= MAX_CANDIDATES + kiki_signals::MAX_WEAK_CANDIDATES);
    assert!(candidates.iter().filter(|it| it.weak).count() >= kiki_signals::MAX_WEAK_CANDIDATES);
}
