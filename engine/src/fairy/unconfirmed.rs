pub(super) fn among(_names: &[&'static str]) -> Vec<[&'static str; 2]> {
    vec![]
}
