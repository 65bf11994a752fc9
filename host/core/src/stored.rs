//! Bytes and values as fields of stored JSON, for `#[serde(with = "…")]`.

/// As Base64.
pub mod bytes {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// As the Base64 of its encoding, which loses nothing. It does not bound memory, so it is only for what is trusted.
pub mod value {
    use serde::{Deserializer, Serializer, de, ser};

    use crate::Value;
    use crate::value::codec;

    pub fn serialize<S: Serializer>(value: &Value, serializer: S) -> Result<S::Ok, S::Error> {
        super::bytes::serialize(&codec::encode_result(value).map_err(ser::Error::custom)?, serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        let encoded = super::bytes::deserialize(deserializer)?;
        codec::decode(&encoded, u64::MAX).map_err(|_| de::Error::custom("a value is damaged"))
    }
}
