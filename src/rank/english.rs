//! What the ranker knows of English.

use super::stems::stem;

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

/// The forms of a word have spaces between them, and words have bars.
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

/// The forms of each word that no stemmer can connect.
pub fn irregular_words() -> impl Iterator<Item = impl Iterator<Item = &'static str> + Clone> {
    IRREGULAR.split('|').map(|forms| forms.split(' '))
}
