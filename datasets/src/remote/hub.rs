//! Files from the Hugging Face hub, kept in the cache that its other clients use.
//!
//! hf-hub supplies the cache and the stored token. Its blocking client is not used: that trusts only its built-in
//! certificates, and takes a file's revision from a GET, where mirrors send it for HEAD alone.

use std::{fs, path::PathBuf};

use hf_hub::{Cache, CacheRepo};
use ureq::http::StatusCode;

use super::{
    download::{Client, Download, header},
    is_plain_name, setting,
};
use crate::{Notify, parse::Result, write::Draft};

const REDIRECTS: usize = 5;

pub struct Hub<'a> {
    id: &'a str,
    endpoint: String,
    cache: CacheRepo,
    client: Client,
    notify: Notify<'a>,
}

impl<'a> Hub<'a> {
    pub fn new(id: &'a str, notify: Notify<'a>) -> Result<Self> {
        if id.split('/').count() > 2 || !id.split('/').all(is_plain_name) {
            return Err("expected hf:OWNER/MODEL, such as hf:google-bert/bert-base-cased".into());
        }
        let home = match (setting("HF_HOME"), setting("XDG_CACHE_HOME")) {
            (None, Some(caches)) => Cache::new([&caches, "huggingface", "hub"].iter().collect()),
            _ => Cache::from_env(),
        };
        let client = Client::new(setting("HF_TOKEN").or_else(|| home.token()));
        let cache = setting("HF_HUB_CACHE").map_or(home, |folder| Cache::new(folder.into())).model(id.into());
        let endpoint = setting("HF_ENDPOINT").unwrap_or("https://huggingface.co".into()).trim_end_matches('/').into();
        Ok(Self { id, endpoint, cache, client, notify })
    }

    /// The first of these files that is cached, or else the first that the hub has.
    pub fn fetch_first(&self, names: &[&str]) -> Result<Option<PathBuf>> {
        if let Some(cached) = names.iter().find_map(|name| self.cache.get(name)) {
            return Ok(Some(cached));
        }
        if setting("HF_HUB_OFFLINE").is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase())) {
            return Err(format!("{} is not in the cache, and HF_HUB_OFFLINE is set", names[0]).into());
        }
        names.iter().find_map(|name| self.fetch(name).transpose()).transpose()
    }

    fn fetch(&self, name: &str) -> Result<Option<PathBuf>> {
        let url = format!("{}/{}/resolve/main/{name}", self.endpoint, self.id);
        let Some(revision) = self.revision(url.clone())? else { return Ok(None) };
        let folder = self.cache.pointer_path(&revision);
        fs::create_dir_all(&folder).map_err(|error| format!("cannot make the cache {}: {error}", folder.display()))?;
        let path = folder.join(name);
        let mut draft = Draft::new(&path)?;
        Download::start(self.client.clone(), url)?.copy_to(
            draft.file(),
            &format!("{}/{name}", self.id),
            self.notify,
        )?;
        draft.publish()?;
        self.cache.create_ref(&revision)?;
        Ok(Some(path))
    }

    /// The commit that the file is from, if there is such a file.
    fn revision(&self, mut url: String) -> Result<Option<String>> {
        for _ in 0..REDIRECTS {
            let response = self.client.head(&url)?;
            let status = response.status();
            match (header(&response, "X-Repo-Commit"), header(&response, "Location")) {
                _ if status == StatusCode::NOT_FOUND => return Ok(None),
                _ if status.is_client_error() => {
                    return Err(format!(
                        "{url} answers {status}; check the name, and set HF_TOKEN if the model is private or gated"
                    )
                    .into());
                }
                (Some(commit), _) if is_plain_name(commit) => return Ok(Some(commit.into())),
                // The model has been renamed.
                (None, Some(path)) if path.starts_with('/') => url = format!("{}{path}", self.endpoint),
                _ => break,
            }
        }
        Err(format!("{url} does not answer as the hub does; check HF_ENDPOINT").into())
    }
}
