//! Pretrained weights, from a local file or from huggingface.co by name.

use crate::EvalError;
use fontgen_data::{Observer, OutputFile, Stage};
use std::convert::Infallible;
use std::error::Error;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;
use ureq::tls::{RootCerts, TlsConfig};

/// Where a network's published weights are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pretrained {
    /// A `.safetensors` or PyTorch file.
    File(PathBuf),
    /// A model of huggingface.co, such as `timm/vgg16.tv_in1k`. It is kept in the user's cache folder.
    /// `HF_ENDPOINT` names a mirror.
    Hub(String),
}

impl FromStr for Pretrained {
    type Err = Infallible;

    /// `owner/model` is a name, unless it is a file or ends like one.
    fn from_str(text: &str) -> Result<Self, Infallible> {
        let is_word = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphanumeric())
                && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let path = Path::new(text);
        let is_file =
            path.exists() || fontgen_data::has_extension(path, &["safetensors", "pth", "pt", "bin"]);
        let is_name = text.split_once('/').is_some_and(|(owner, model)| is_word(owner) && is_word(model));
        Ok(if is_name && !is_file { Self::Hub(text.to_owned()) } else { Self::File(path.to_owned()) })
    }
}

impl Pretrained {
    /// The file, downloaded if need be.
    pub(crate) fn fetch(&self, observer: &Observer) -> Result<PathBuf, EvalError> {
        match self {
            Self::File(path) => Ok(path.clone()),
            Self::Hub(name) => cached(name, observer)
                .map_err(|error| EvalError::Download { name: name.clone(), cause: error.to_string() }),
        }
    }

    /// The file, if it is a local one.
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

fn cached(name: &str, observer: &Observer) -> Result<PathBuf, Box<dyn Error>> {
    let cache = dirs::cache_dir().ok_or("there is no cache folder")?;
    let path = cache.join("fontgen").join(format!("{}.safetensors", name.replace('/', "--")));
    if path.exists() {
        return Ok(path);
    }
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let [connect, respond] = [20, 300].map(|seconds| Some(Duration::from_secs(seconds)));
    let agent = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(connect)
        .timeout_recv_response(respond);
    let endpoint = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
    let url = format!("{}/{name}/resolve/main/model.safetensors", endpoint.trim_end_matches('/'));
    let body = agent.build().new_agent().get(url).call()?.into_body();

    let total = (body.content_length().unwrap_or(0) >> 20) as usize;
    let mut reader = body.into_reader();
    let mut file = OutputFile::create(&path)?;
    let mut megabyte = Vec::new();
    for done in 0.. {
        megabyte.clear();
        if (&mut reader).take(1 << 20).read_to_end(&mut megabyte)? == 0 {
            break;
        }
        file.append(&megabyte)?;
        observer.report(Stage::Downloading, done, total)?;
    }
    file.commit()?;
    // A login page of some network must not stay in the cache.
    fontgen_models::import::WeightFile::read(&path).inspect_err(|_| drop(std::fs::remove_file(&path)))?;
    Ok(path)
}
