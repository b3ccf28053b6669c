//! How much a text sounds like a correction. It only orders lists, and hides nothing.

use crate::text::{Cues, fold};

/// Saying no, naming another way, speaking of every case, of the team, of a duty and of a repeat.
static SIGNS: [Cues; 6] = [
    Cues::new("no|not|don't|dont|never|stop|wrong|why|pas|jamais|ないで|ダメ|禁止|마세요|금지"),
    Cues::new("use|instead|rather|prefer|only|plutôt|utilise*|ではなく|말고|대신"),
    Cues::new(
        "always|never|every|all|any|next time|from now|toujours|chaque|必ず|今後|항상|앞으로",
    ),
    Cues::new("we|our|rule|convention|nous|notre|うち|ルール|우리|저희|규칙"),
    Cues::new("must|should|need*|have to|has to|doit|faut|べき|해야"),
    Cues::new("again|told|already|keep|still|encore|déjà|前にも|また|다시"),
];

/// How many kinds of sign it holds.
pub fn likeness_to_a_rule(text: &str) -> usize {
    let mut folded = String::from(" ");
    fold(text, &mut folded, |_| {});
    SIGNS.iter().filter(|signs| signs.is_in(&folded)).count()
}
