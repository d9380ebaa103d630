//! Limits on a YAML text, above any real one, checked before anything is built from it.

use std::{cell::Cell, fmt};

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess, VariantAccess, Visitor,
};

pub const BYTES: usize = 1 << 20;
const DEPTH: usize = 64;
/// Counted with every alias written out, which can make a short text huge.
const VALUES: usize = 1_000_000;

/// What has to hold before the parser starts, since its time grows with the square of the open brackets.
pub fn check_text(text: &str) -> Result<(), String> {
    if text.len() > BYTES {
        return Err(format!("the text is larger than the limit of {BYTES} bytes"));
    }
    let deeper = |depth: usize, byte| match byte {
        b'[' | b'{' => (depth < DEPTH).then_some(depth + 1),
        b']' | b'}' => Some(depth.saturating_sub(1)),
        _ => Some(depth),
    };
    text.bytes().try_fold(0, deeper).map(drop).ok_or_else(too_deep)
}

pub fn check_values<'de, D: Deserializer<'de>>(document: D) -> Result<(), D::Error> {
    Walk { depth: 0, values: &Cell::new(0) }.deserialize(document)
}

fn too_deep() -> String {
    format!("the nesting is deeper than the limit of {DEPTH} levels")
}

/// Visits every value and keeps none.
#[derive(Clone, Copy)]
struct Walk<'a> {
    depth: usize,
    values: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        if self.depth > DEPTH {
            return Err(Error::custom(too_deep()));
        }
        if self.values.replace(self.values.get() + 1) == VALUES {
            return Err(Error::custom(format!("its aliases expand beyond the limit of {VALUES} values")));
        }
        value.deserialize_any(Self { depth: self.depth + 1, ..self })
    }
}

macro_rules! accept {
    ($($visit:ident($($scalar:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $scalar)?) -> Result<(), E> {
            Ok(())
        })*
    };
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    accept!(visit_unit(), visit_none(), visit_bool(bool), visit_str(&str), visit_f64(f64));
    accept!(visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128));

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while map.next_entry_seed(self, self)?.is_some() {}
        Ok(())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        tagged.variant::<IgnoredAny>()?.1.newtype_variant_seed(self)
    }
}
