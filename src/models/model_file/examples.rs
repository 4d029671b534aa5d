//! The model files that come with the program.

use super::model::FileModel;
use crate::contract::ModelRef;
use std::sync::LazyLock;

const EXAMPLES: [(&str, &str, &str); 7] = [
    (
        "cauchy",
        "Cauchy location",
        include_str!("../../../assets/models/cauchy.model"),
    ),
    (
        "normal",
        "Mean and sd",
        include_str!("../../../assets/models/normal.model"),
    ),
    (
        "counts",
        "Poisson regression",
        include_str!("../../../assets/models/counts.model"),
    ),
    (
        "mirror",
        "Mirrored mixture",
        include_str!("../../../assets/models/mirror.model"),
    ),
    (
        "outliers",
        "Outliers",
        include_str!("../../../assets/models/outliers.model"),
    ),
    (
        "square",
        "Singular: a²",
        include_str!("../../../assets/models/square.model"),
    ),
    (
        "product",
        "Singular: a·b",
        include_str!("../../../assets/models/product.model"),
    ),
];

pub(crate) fn examples() -> &'static [ModelRef] {
    static PARSED: LazyLock<[ModelRef; 7]> = LazyLock::new(|| {
        EXAMPLES.map(|(name, title, text)| {
            FileModel::example(name, title, text).expect("an example is valid")
        })
    });
    &*PARSED
}
