//! Rules in French.

use super::sentence::{Sentence, first_word, last_clause};
use crate::text::Cues;

pub const TRIGGERS: &str = "toujours|jamais|désormais|dorénavant|avenir|partir|compter|doit|\
    doivent|devez|devons|devr*|faut|faudra|interdi*|obligatoire*|impérati*|systématique*|proscri*|\
    pas|plus|aucun*|seul*|chaque|tout|toute|tous|toutes|avant|sans|uniquement|règle*|consigne*|\
    politique|convention*|convenu|principe|décid*|acté|décision|rappel|évit*|privilégi*|préfér*|\
    veill*|assure*|pense*|prière|quand|lors*|dès|plutôt|lieu|chez nous|requi*|exception|nécessit*|\
    exige*|personne|demandé|merci d'utiliser";

static FRENCH: Cues = Cues::new(
    "le|la|les|des|du|de|un|une|est|sont|et|ne|pas|que|qu|pour|dans|sur|avec|vous|nous|je|il|au|\
     aux|toujours|jamais|désormais|dorénavant|doit|doivent|faut|merci|à partir|avant|sans|chaque|\
     vos|obligatoire|interdit|en|tu|te|tes|utilise|arrête|chez",
);
static ENGLISH: Cues = Cues::new("the|is|are|to|we|you|and|of|for|must|always|never|should|with");

static LABELS: Cues = Cues::new(
    "règle$|règles$|règle d'équipe|règle d'or|règle de base|consigne|consignes|^politique$|\
     ^convention$|^principe$|^décision$|nouvelle politique|convention d'équipe|bonne pratique",
);
static DECLARES: Cues = Cues::new(
    "la règle est|^la règle^|la règle c'est|notre règle|la consigne est|notre politique est|\
     la convention est|notre convention|par convention|on a convenu|nous avons convenu|\
     il est convenu|sans exception|en aucun cas|sous aucun prétexte|plus jamais de",
);
static DECIDED: Cues = Cues::new("on a décidé|nous avons décidé|il a été décidé|on a acté");
static FROM_NOW: Cues = Cues::new(
    "désormais|dorénavant|à l'avenir|à partir de maintenant|à partir d'aujourd*|à partir de lundi|\
     à partir de demain|à partir du prochain|à compter d*|dès maintenant|dès aujourd*|\
     à partir de la semaine|à partir du mois",
);
static NEWS: Cues = Cues::new(
    "disponible*|dispo|possible|en ligne|responsable d*|fonctionne*|marche|pouvez|peut|en congé*|\
     en vacances|corrigé*|accessible*|espère*",
);
static NOT_A_RULE: Cues = Cues::new(
    "est ce|^pouvez vous|^peux tu|faut il|doit on|pourquoi|^comment|^qui|peut être|faudrait|\
     sans doute|probablement|apparemment|dit que|dit qu|disait|selon|paraît|ancienne boîte|\
     merci pour|merci à|merci d'avoir|bravo|désolé*|comme toujours|si jamais|sait jamais|\
     que jamais|était|étaient|avait|fallait|devait|ils|chez eux|dire jamais|pas obligatoire",
);
static SPEAKER: Cues = Cues::new("je|j|mon|ma|mes|moi|perso");
static SPEAKER_ASKS: Cues = Cues::new("je rappelle|je vous rappelle|je vous demande|j'insiste");
static ONE_OFF: Cues = Cues::new(
    "aujourd*|demain|hier|ce soir|ce matin|cet après*|cette semaine|ce midi|ce week*|\
     pour l'instant|pour le moment|tout de suite|cette fois|cette pr|ce ticket|cette branche|\
     encore|d'ici|maintenant|pendant une heure|de partir|en cours|en train|tout à l'heure|\
     quand tu peux|quand vous pouvez",
);
static SCOPE: Cues = Cues::new(
    "chaque|tout|toute|tous|toutes|toujours|jamais|avant de|avant d|avant le|avant la|sans|\
     uniquement|au moins|directement|par défaut|le vendredi|lors d*|en cas d*|plutôt que|\
     au lieu d*|^quand|^lorsqu*|^dès qu*|rappel|chez nous",
);
static ALWAYS: Cues = Cues::new("toujours|jamais|systématiquement|impérativement|obligatoirement");
static BANS: Cues = Cues::new(
    "est interdit*|sont interdit*|^interdit de|^interdiction|strictement interdit*|\
     formellement interdit*|obligatoire|obligatoires|impératif|proscrit*|à proscrire|\
     pas autorisé*|plus autorisé*",
);
static MUST: Cues = Cues::new(
    "doit|doivent|devez|devons|devra|devront|il faut|il ne faut|faudra|nécessite*|requis*|\
     requiert|exige*|il est demandé",
);
/// After "doit", these make it a guess: "ça doit être le cache".
static GUESSES: Cues = Cues::new(
    "être un|être une|être le|être la|être ça|être content*|être fatigué*|être lié*|y avoir|\
     venir d*|avoir oublié|que tu|que je",
);
static EVERYONE: Cues = Cues::new(
    "^tout|^toute|^tous|^toutes|^chaque|^chacun|^aucun*|^les|^un|^une|^personne|^rien|^seul*",
);
static EACH: Cues = Cues::new("^chaque|^toute|^tous les|^toutes les|^tout le monde");
static ASKS: Cues = Cues::new(
    "merci de|merci d|prière de|veuillez|^pensez à|^pense à|^veillez à|^veiller à|^assurez vous|\
     ^assure toi|^s'assurer|^n'oubliez pas de|^n'oubliez pas d",
);
static AVOID: Cues = Cues::new(
    "^évitez|^éviter|^évitons|^on évite|^privilégi*|^on privilégie|^préférez|de ne pas|de ne plus|\
     ^ne pas|^ne plus|merci d'éviter|merci d'utiliser",
);
static NONE: Cues = Cues::new("^pas de|^pas d|^plus de|^aucun|^aucune|^jamais de|^personne ne");
static NONE_WHEN: Cues = Cues::new(
    "le vendredi|le week*|sans|après|pendant|en dehors|dans le code|dans le dépôt|dans les logs|\
     sur main|sur master|en clair|direct*|dans slack|dans les|propre*",
);
/// Verbs that describe and do not order, and what follows "toujours" when it means "still".
static CHAT: Cues = Cues::new(
    "est|a|ai|sommes|avons|êtes|avez|sait|savons|savez|comprend*|attend|attendons|cherche|voit|\
     voyons|arrive|arrivons|peut|pouvons|pouvez|inquiét*|inquièt*|hésit*|oublie|galère|trouve|\
     reçoit|aime|adore|finit|rigole|se marre|entend|connaît|t'inquiète|vous inquiétez|en|aussi|\
     pas|rien|là|le même|la même|ok|un plaisir|super|hyper|premier|dernier|mange|boit|déjeune|\
     se retrouve|y|dire",
);
static WORK: Cues = Cues::new(
    "déplo*|merg*|fusion*|revue*|relect*|relire|relu*|review*|commit*|push*|pouss*|rebas*|\
     branche*|main|master|pr|mr|ticket*|bug*|test*|ci|build*|lint*|release*|livr*|prod|production|\
     préprod|recette|staging|migration*|schéma*|base|requête*|sql|api|service*|code|dépôt*|repo*|\
     dépendance*|version*|config*|log|logs|secret*|mot de passe|mots de passe|clé*|jeton*|compte*|\
     accès|sauvegarde*|incident*|astreinte*|alerte*|maintenance*|doc|docs|document*|wiki|spec*|\
     client*|donnée*|factur*|devis|contrat*|frais|valid*|approb*|approuv*|estimation*|sprint*|\
     réunion*|ordre du jour|fil|thread*|canal|fichier*|fonction*|variable*|serveur*|sécurité|\
     chiffr*|vpn|modification*|changement*|décision*|demande*|congés|support|flag*|lancement*|\
     canaux|visiteur*|identifiant*|fils|anonymis*|x",
);

pub fn is_french(s: &Sentence) -> bool {
    s.has(&FRENCH) && FRENCH.splits(&s.folded).count() > ENGLISH.splits(&s.folded).count()
}

pub fn states_rule(s: &Sentence) -> bool {
    if s.words < 3 || s.has(&NOT_A_RULE) || s.has(&SPEAKER) && !s.has(&SPEAKER_ASKS) {
        return false;
    }
    if s.is_listed_rule || s.is_labelled(&LABELS) {
        return true;
    }
    if s.has(&FROM_NOW) {
        let directs = s.has(&WORK) || s.has(&MUST) || s.has(&ASKS) || orders(s).next().is_some();
        return s.words >= 4 && directs && !s.has(&NEWS);
    }
    !s.has(&ONE_OFF)
        && (s.has(&DECLARES)
            || is_decision(s)
            || s.has(&BANS)
            || is_universal(s)
            || is_duty(s)
            || is_request(s))
}

/// To an agent, people say "tu": "arrête de …", "utilise pnpm, pas npm", "ne touche jamais à …".
pub fn corrects(s: &Sentence, is_repeat: bool) -> bool {
    static HERE: Cues = Cues::new(
        "chez nous|^ici on|dans ce projet|dans ce dépôt|dans ce repo|sur ce projet|dans l'équipe|\
         ^on utilise|^on n'utilise|^nous utilisons|^on ne fait pas|^on écrit",
    );
    static HABITS: Cues = Cues::new(
        "^arrête de|^arrête d|^arrêtez de|^cesse de|la prochaine fois|à chaque fois|avant chaque|\
         sans demander|sans me demander|sans mon accord|^évite|^pense toujours|je préfère que",
    );
    static THIS: Cues = Cues::new("ce|cet|cette|ces|ça|ici|celui|celle");
    static USES: Cues = Cues::new("^utilise|^utilisez|^préfère");
    static INSTEAD: Cues = Cues::new("^pas|plutôt que|au lieu d*|^jamais|et non");
    let verb = first_word(s.folded[2..].trim_start_matches(" ne ").trim_start_matches(" n "));
    let is_order =
        verb.len() > 3 && verb.ends_with(['e', 's']) && !CHAT.opens(&format!(" {verb} "));
    let is_always =
        [" toujours ", " jamais "].iter().any(|it| s.folded.contains(&format!(" {verb}{it}")));
    let is_general = s.has(&USES) && s.has(&INSTEAD) || is_order && (is_repeat || is_always);
    let is_open = !s.has(&ONE_OFF) && !s.has(&NOT_A_RULE);
    states_rule(s) || is_open && (s.has(&HERE) || s.has(&HABITS) || is_general && !s.has(&THIS))
}

/// A decision about all of a kind, where "on a décidé de reporter la démo" is about one.
fn is_decision(s: &Sentence) -> bool {
    let is_general = s.has(&SCOPE) || s.folded.contains(" que les ") || s.folded.contains(" plus ");
    s.has(&DECIDED) && s.has(&WORK) && is_general
}

fn is_infinitive(word: &str) -> bool {
    word.len() > 3 && ["er", "ir", "re", "oir"].iter().any(|ending| word.ends_with(ending))
}

#[derive(PartialEq)]
enum Mood {
    /// "utilisez", "ne poussez pas", "ne commite pas"
    Imperative,
    /// "ajouter un test"
    Infinitive,
    /// "on utilise", "nous livrons"
    We,
}

/// The clauses that order something or say what "we" do, and whether each is negative.
fn orders<'a>(s: &'a Sentence) -> impl Iterator<Item = (Mood, bool)> + 'a {
    s.folded.match_indices(" , ").filter_map(|(at, _)| {
        let clause = &s.folded[at + 2..];
        let ours = clause.strip_prefix(" on").or_else(|| clause.strip_prefix(" nous"));
        let ours = ours.filter(|rest| rest.starts_with(' '));
        let rest = ours.unwrap_or(clause);
        let negated = [" ne ", " n "].iter().find(|not| rest.starts_with(**not));
        let rest = negated.map_or(rest, |not| &rest[not.len() - 1..]);
        let verb = first_word(rest);
        let mood = match verb {
            _ if CHAT.opens(rest) => return None,
            "chez" | "assez" | "votre" | "notre" | "autre" | "entre" => return None,
            _ if verb.ends_with("ra") || verb.ends_with("ait") && verb != "fait" => return None,
            _ if ours.is_some() => Mood::We,
            "faites" | "dites" => Mood::Imperative,
            _ if verb.ends_with("ez") || negated.is_some() => Mood::Imperative,
            _ if is_infinitive(verb) => Mood::Infinitive,
            _ => return None,
        };
        Some((mood, negated.is_some() || rest.contains(" pas ")))
    })
}

/// "Ne jamais pousser sur main", "on utilise toujours …", "merci de toujours …".
fn is_universal(s: &Sentence) -> bool {
    ALWAYS.splits(&s.folded).any(|(before, after)| {
        let lead = last_clause(before);
        let opens_order = matches!(lead, " , " | " , ne ") && is_infinitive(first_word(after));
        let is_directed = s.has(&ASKS) || s.has(&MUST) || orders(s).next().is_some();
        let is_passive = lead.ends_with(" sont ") && s.has(&WORK) && after.contains(" avant ");
        !after.starts_with(" pas ")
            && (is_passive || opens_order && !CHAT.opens(after) || is_directed)
    })
}

/// "Les PR doivent avoir deux relecteurs", "il faut une revue avant chaque déploiement".
fn is_duty(s: &Sentence) -> bool {
    static ONLY: Cues = Cues::new("peut|peuvent|autorisé*|a le droit|ont le droit");
    let must = MUST.splits(&s.folded).any(|(before, after)| {
        let is_general = EVERYONE.is_in(last_clause(before)) || s.has(&SCOPE);
        let is_ban = after.starts_with(" pas ") || after.starts_with(" plus ");
        !GUESSES.opens(after) && (is_general || is_ban)
    });
    let is_about_work = s.has(&WORK) || s.has(&EACH);
    is_about_work && (must || s.folded.starts_with(" , seul") && s.has(&ONLY))
}

/// A request or a ban about work in general: "pas de mise en prod le vendredi".
fn is_request(s: &Sentence) -> bool {
    static POINTING: Cues =
        Cues::new("ce|cet|cette|ces|ça|souci*|problème*|pas de bug|échoué|nouvelles|erreur*");
    let scope = s.has(&SCOPE);
    let ordered = orders(s).any(|(mood, negative)| scope || negative && mood != Mood::Infinitive);
    s.has(&WORK)
        && !s.has(&POINTING)
        && (ordered || s.has(&AVOID) || s.has(&ASKS) && scope || s.has(&NONE) && s.has(&NONE_WHEN))
}
