//! What the ranker knows of English.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};

const STOP_WORDS: &str = "a about across after again all also am an and any anything are as at be because been before \
    being between both but by can could d did do does doing done during each ever few for from further had has have \
    having he her here hers herself him himself his how i if in into is it its itself just ll m many may me might \
    more most much must my myself no nor not now of on once only or other our ours ourselves over own re s same shall \
    she should so some something such t than that the their theirs them themselves then there these they this those \
    through to too under until us ve very was we were what when where which while who whom whose why will with \
    would you your yours yourself";

/// Verbs that frame a question about past work, as in "why did we pick", and say little of its subject.
const FRAMING_VERBS: [&str; 12] =
    ["use", "pick", "choose", "chose", "chosen", "decide", "handle", "deal", "dealt", "end", "settle", "opt"];

/// Forms that no stemmer can connect. Each line is one word.
const IRREGULAR: &str = "become became|begin began begun|block blocker|break broke broken|\
    bring brought|build built|buy bought|\
    catch caught|child children|choose chose chosen choice|come came|decide decision|draw drew drawn|drive drove driven|\
    eat ate eaten|fail failure|fall fell fallen|feel felt|find found|fly flew flown|forget forgot forgotten|\
    freeze froze frozen|get got gotten|give gave given|grow grew grown|hear heard|hide hid hidden|hold held|\
    index indices|keep kept|know knew known|learn learnt|lose lost|make made|mean meant|meet met|pay paid|\
    person people|rebuild rebuilt|rewrite rewrote rewritten|ride rode ridden|run ran|say said|see saw seen|sell sold|\
    send sent|show shown|sing sang sung|sleep slept|speak spoke spoken|spend spent|stand stood|swim swam|\
    take took taken|teach taught|tell told|think thought|throw threw thrown|understand understood|win won|\
    woman women|write wrote written";

pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.split(' ').any(|stop| stop == word)
}

pub fn is_framing_verb(word: &str) -> bool {
    // With an -s it is more often a noun, and the subject.
    !word.ends_with('s')
        && FRAMING_VERBS.iter().any(|verb| word.starts_with(&verb[..2]) && stem(verb) == stem(word))
}

pub fn stem(word: &str) -> Cow<'_, str> {
    Stemmer::create(Algorithm::English).stem(word)
}

/// The stem of `word`, then those of its irregular forms.
pub fn stems_of(word: &str) -> Vec<String> {
    let mut stems = vec![stem(word).into_owned()];
    let is_own = |form: &str| form.as_bytes()[..1] == word.as_bytes()[..1] && stem(form) == stems[0];
    if let Some(forms) = IRREGULAR.split('|').find(|forms| forms.split(' ').any(is_own)) {
        let others: Vec<_> =
            forms.split(' ').filter(|form| !is_own(form)).map(|form| stem(form).into()).collect();
        stems.extend(others);
    }
    stems
}

/// Letters that every word with this stem begins with. Stemming only ever rewrites the last of them.
pub fn common_beginning(stem: &str) -> &str {
    stem.strip_suffix(['i', 'e', 'l']).filter(|rest| rest.len() >= 2).unwrap_or(stem)
}
