//! Rules in French.

use super::sentence::{Sentence, first_word, last_clause};
use crate::text::Cues;

pub const TRIGGERS: &str = "toujours|jamais|désormais|dorénavant|avenir|partir|compter|dès|\
    interdi*|systématique*|règle*|consigne*|politique|convention*|principe|décision|exception|\
    aucun*";

static FRENCH: Cues = Cues::new(
    "le|la|les|des|du|de|un|une|est|sont|et|ne|pas|que|qu|pour|dans|sur|avec|vous|nous|je|il|au|\
     aux|toujours|jamais|désormais|dorénavant|doit|doivent|faut|merci|à partir|avant|sans|chaque|\
     vos|obligatoire|interdit|en|tu|te|tes|utilise|arrête|chez",
);
static ENGLISH: Cues = Cues::new("the|is|are|to|we|you|and|of|for|must|always|never|should|with");

static LABELS: Cues = Cues::new(
    "règle$|règles$|règle d'équipe|consigne|consignes|^politique$|^convention$|^principe$|\
     ^décision$|nouvelle politique",
);
static DECLARES: Cues = Cues::new(
    "la règle est|la règle c'est|notre règle|la consigne est|notre politique est|\
     la convention est|notre convention|par convention|sans exception|en aucun cas|\
     est interdit*|sont interdit*|^interdit de|^interdiction",
);
static FROM_NOW: Cues = Cues::new(
    "désormais|dorénavant|à l'avenir|à partir de maintenant|à partir d'aujourd*|à compter d*|\
     dès maintenant",
);
static NOT_A_RULE: Cues = Cues::new(
    "est ce|pourquoi|peut être|faudrait|probablement|apparemment|dit que|dit qu|selon|merci pour|\
     merci à|comme toujours|si jamais|sait jamais|était|étaient|avait|ils",
);
static SPEAKER: Cues = Cues::new("je|j|mon|ma|mes|moi");
static ONE_OFF: Cues = Cues::new(
    "aujourd*|demain|hier|ce soir|ce matin|cette semaine|pour l'instant|pour le moment|\
     tout de suite|cette fois|cette pr|ce ticket|cette branche|encore|maintenant",
);
static ALWAYS: Cues = Cues::new("toujours|jamais|systématiquement");
static ASKS: Cues =
    Cues::new("doit|doivent|devez|devra|devront|il faut|il ne faut|merci de|merci d|veuillez");
/// Verbs that describe and do not order, and what follows "toujours" when it means "still".
static DESCRIBES: Cues = Cues::new(
    "est|a|ai|sommes|avons|êtes|avez|sait|savons|savez|comprend*|attend|attendons|cherche|voit|\
     arrive|arrivons|peut|pouvons|pouvez|hésit*|oublie|trouve|reçoit|aime|en|aussi|pas|rien|là|y|\
     dire|chez|assez|votre|notre|autre|entre",
);

pub fn is_french(s: &Sentence) -> bool {
    s.has(&FRENCH) && FRENCH.splits(&s.folded).count() > ENGLISH.splits(&s.folded).count()
}

pub fn states_rule(s: &Sentence) -> bool {
    if s.words < 3 || s.has(&NOT_A_RULE) || s.has(&SPEAKER) {
        return false;
    }
    let directs = s.has(&ASKS) || orders(s);
    let is_universal = ALWAYS.splits(&s.folded).any(|(before, after)| {
        let opens_order = matches!(last_clause(before), " , " | " , ne ")
            && is_infinitive(first_word(after))
            && !DESCRIBES.opens(after);
        !after.starts_with(" pas ") && (opens_order || directs)
    });
    s.is_listed_rule
        || s.is_labelled(&LABELS)
        || s.has(&FROM_NOW) && directs
        || !s.has(&ONE_OFF) && (s.has(&DECLARES) || is_universal)
}

/// To an agent, people say "tu": "arrête de …", "utilise pnpm, pas npm", "ne touche jamais à …".
pub fn corrects(s: &Sentence, is_repeat: bool) -> bool {
    static HERE: Cues = Cues::new(
        "chez nous|^ici on|dans ce projet|dans ce dépôt|dans ce repo|sur ce projet|dans l'équipe|\
         ^on utilise|^on n'utilise|^nous utilisons",
    );
    static HABITS: Cues = Cues::new(
        "^arrête de|^arrête d|^arrêtez de|la prochaine fois|à chaque fois|avant chaque|\
         sans demander|sans me demander|^évite",
    );
    static THIS: Cues = Cues::new("ce|cet|cette|ces|ça|ici|celui|celle");
    static USES: Cues = Cues::new("^utilise|^utilisez|^préfère");
    static INSTEAD: Cues = Cues::new("^pas|plutôt que|au lieu d*|^jamais|et non");
    let verb = first_word(s.folded[2..].trim_start_matches(" ne ").trim_start_matches(" n "));
    let is_order =
        verb.len() > 3 && verb.ends_with(['e', 's']) && !DESCRIBES.opens(&format!(" {verb} "));
    let is_always =
        [" toujours ", " jamais "].iter().any(|it| s.folded.contains(&format!(" {verb}{it}")));
    let is_general = s.has(&USES) && s.has(&INSTEAD) || is_order && (is_repeat || is_always);
    let is_open = !s.has(&ONE_OFF) && !s.has(&NOT_A_RULE);
    states_rule(s)
        || s.has(&FROM_NOW) && !s.has(&SPEAKER)
        || is_open && (s.has(&HERE) || s.has(&HABITS) || is_general && !s.has(&THIS))
}

fn is_infinitive(word: &str) -> bool {
    word.len() > 3 && ["er", "ir", "re"].iter().any(|ending| word.ends_with(ending))
}

/// Whether a clause orders something ("utilisez", "ajouter un test") or says what "we" do.
fn orders(s: &Sentence) -> bool {
    s.folded.match_indices(" , ").any(|(at, _)| {
        let clause = &s.folded[at + 2..];
        let after = |text: &'_ str, words: [&str; 2]| {
            words.iter().find(|it| text.starts_with(**it)).map(|it| it.len() - 1)
        };
        let ours = after(clause, [" on ", " nous "]);
        let rest = &clause[ours.unwrap_or(0)..];
        let negated = after(rest, [" ne ", " n "]);
        let rest = &rest[negated.unwrap_or(0)..];
        let verb = first_word(rest);
        !DESCRIBES.opens(rest)
            && (ours.or(negated).is_some() || verb.ends_with("ez") || is_infinitive(verb))
    })
}
