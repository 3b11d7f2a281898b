//! Values as they are stored: JSON with the number of its format, gzipped if it is long.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use springroom_protocol::{Code, Refusal};

/// Rises with any change to the JSON that an older server would misread.
const FORMAT: i64 = 1;
const LONGEST_PLAIN: usize = 2048;
const GZIP: [u8; 2] = [0x1f, 0x8b];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Blob {
    pub format: i64,
    pub data: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("it was saved in format {0} by a newer Springroom, and this one reads up to {FORMAT}")]
    Newer(i64),
    #[error("its data is damaged: {0}")]
    Damaged(#[from] io::Error),
}

impl From<DecodeError> for Refusal {
    fn from(error: DecodeError) -> Self {
        tracing::error!(%error, "cannot read what is stored");
        Code::Internal.because(format!("what is stored cannot be read, and is left as it is: {error}"))
    }
}

impl From<(i64, Vec<u8>)> for Blob {
    fn from((format, data): (i64, Vec<u8>)) -> Self {
        Self { format, data }
    }
}

impl Blob {
    pub fn encode(value: &impl Serialize) -> Self {
        let json = serde_json::to_vec(value).expect("what is stored is plain JSON");
        if json.len() <= LONGEST_PLAIN {
            return Self { format: FORMAT, data: json };
        }
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        let data = encoder.write_all(&json).and_then(|()| encoder.finish()).expect("a vector takes any bytes");
        Self { format: FORMAT, data }
    }

    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, DecodeError> {
        if self.format > FORMAT {
            return Err(DecodeError::Newer(self.format));
        }
        let mut unzipped = Vec::new();
        let json = if self.data.starts_with(&GZIP) {
            GzDecoder::new(&self.data[..]).read_to_end(&mut unzipped)?;
            &unzipped
        } else {
            &self.data
        };
        Ok(serde_json::from_slice(json).map_err(io::Error::from)?)
    }
}
