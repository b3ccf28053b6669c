//! Finds where a text names a credential, in any common language.

use std::{ops::Range, sync::LazyLock};

use rustc_hash::FxHashMap;

use super::vocabulary::{is_listed, is_state, is_topic};
use crate::text::fold::is_cjk;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// An everyday word, such as "pass". It names a credential only if it is given a value.
    Everyday,
    /// A machine made its value, which therefore looks like no word.
    Key,
    /// A person chose its value, which may look like any word.
    Password,
}

/// A name that ends in `*` also counts inside a longer word, as in `PGPASSWORD`. A key's name in
/// another language counts as a password's, because only English words are known to be harmless.
const NAMES: [(Class, &str); 3] = [
    (
        Class::Password,
        "passw*,ssword*,passphrase*,passcode*,pass phrase,pass word,pass code,pw,p/w,pwd*,psw,psk,\
         sshpass,requirepass,storepass,keypass,creds,log in with,logged in with,login with,\
         sign in with,signed in with,log in as,logged in as,login as,sign in as,authenticated with,\
         identified by,seed phrase,recovery phrase,recovery code,backup code,access code,\
         one-time code,verification code,security code,security answer,mnemonic,\
         mot de passe*,mots de passe*,mdp,code d'accès,jeton,clé,identifiants,\
         kennw*,schlüssel*,zugangsdaten,zugangscode,geheimnis,wachtwoord*,sleutel*,\
         contraseñ*,contrasen*,clave,credencia*,senha,palavra-passe,chave,segredo,\
         parola*,parolă,chiave,credenziali,lösenord*,adgangskode*,passord*,salasan*,\
         hasło,hasła,hasłem,haslo,klucz*,heslo,hesla,jelsz*,lozink*,şifre*,sifre*,anahtar*,\
         mật khẩu,mat khau,kata sandi*,kata laluan*,nenosiri,парол*,токен*,ключ,ключа,ключом,\
         секрет*,κωδικ*,סיסמ*,المرور*,كلمة السر*,رمز عبور*,पासवर्ड*,পাসওয়ার্ড*,รหัสผ่าน*,\
         パスワード*,暗証番号*,合言葉*,密码*,密碼*,口令*,비밀번호*,비번*,패스워드*,암호*",
    ),
    (
        Class::Key,
        "token,authtoken,accesstoken,secret*,apikey*,api key,api-key,api_key,access key,accesskey,\
         private key,privatekey,license key,licence key,credential*,bearer,authorization,cookie,\
         otp,totp,2fa,トークン*,キー*,シークレット*,認証情報*,密钥*,密鑰*,令牌*,凭证*,토큰*,시크릿*",
    ),
    (Class::Everyday, "key,pass,pin,auth,login,basic,signature,sig,salt,cvv,パス*,키*"),
];

type Names = Vec<(Class, &'static str)>;

static BY_FIRST_BYTES: LazyLock<FxHashMap<&[u8], Names>> = LazyLock::new(|| {
    let mut index = FxHashMap::<_, Names>::default();
    for (class, names) in NAMES {
        for name in names.split(',') {
            index.entry(&name.as_bytes()[..2]).or_default().push((class, name));
        }
    }
    index
});

pub struct Mention {
    pub class: Class,
    /// The whole word or identifier that holds the name.
    pub span: Range<usize>,
}

/// In the order of the text. They do not overlap.
pub fn mentions(text: &str) -> Vec<Mention> {
    let lower = lowercase_in_place(text);
    let mut found: Vec<Mention> = Vec::new();
    for (at, pair) in lower.as_bytes().windows(2).enumerate() {
        for (class, name) in BY_FIRST_BYTES.get(pair).into_iter().flatten() {
            let Some(end) = end_of(name, at, text, &lower) else { continue };
            match found.last_mut().filter(|last| at < last.span.end) {
                Some(last) => {
                    last.class = last.class.max(*class);
                    last.span.end = last.span.end.max(end);
                }
                None => {
                    let start = text[..at].trim_end_matches(is_in_identifier).len();
                    let rest = text[end..].trim_start_matches(is_in_identifier);
                    found.push(Mention { class: *class, span: start..text.len() - rest.len() });
                }
            }
        }
    }
    for mention in found.iter_mut().filter(|it| is_talked_about(&it.span, &lower)) {
        mention.class = if mention.class == Class::Password { Class::Key } else { Class::Everyday };
    }
    found.retain(|it| !is_other_meaning(&it.span, &lower));
    found
}

/// Where the name ends, if the text has it at `at`.
fn end_of(name: &str, at: usize, text: &str, lower: &str) -> Option<usize> {
    let stem = name.trim_end_matches('*');
    let rest = lower.get(at..)?.strip_prefix(stem)?;
    let end = at + stem.len();
    let is_edge = |at: usize| match (text[..at].chars().next_back(), text[at..].chars().next()) {
        (Some(left), Some(right)) if is_letter(left) && is_letter(right) => {
            left.is_lowercase() && right.is_uppercase()
        }
        _ => true,
    };
    let is_whole = || is_edge(at) && (is_edge(end) || rest.starts_with('s') && is_edge(end + 1));
    (stem != name || is_whole()).then_some(end)
}

fn is_talked_about(span: &Range<usize>, lower: &str) -> bool {
    let after =
        lower[span.end..].strip_prefix(' ').and_then(|it| it.split(|c| !is_letter(c)).next());
    lower[span.clone()].ends_with("tokens") || after.is_some_and(is_topic)
}

/// A parser's token, a table's key, a code such as `auth_failed`, or the mark of an earlier pass.
fn is_other_meaning(span: &Range<usize>, lower: &str) -> bool {
    let before = lower[..span.start].strip_suffix(' ').and_then(|it| it.rsplit(' ').next());
    before.is_some_and(|word| is_listed("unexpected primary foreign duplicate", word))
        || lower[span.clone()].rsplit_once('_').is_some_and(|(_, last)| is_state(last))
        || lower[..span.end].ends_with("[secret")
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !is_cjk(c)
}

fn is_in_identifier(c: char) -> bool {
    is_letter(c) || c == '_'
}

/// Lower case in which every character keeps its offset.
fn lowercase_in_place(text: &str) -> String {
    let lower = |c: char| c.to_lowercase().next().filter(|it| it.len_utf8() == c.len_utf8());
    match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => text.chars().map(|c| lower(c).unwrap_or(c)).collect(),
    }
}
