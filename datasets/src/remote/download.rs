//! Requests that are retried, and downloads that resume where they broke off.

use std::{
    io::{self, Read, Write},
    thread,
    time::Duration,
};

use ureq::{
    Agent, Body, BodyReader,
    config::RedirectAuthHeaders,
    http::{Method, Request, Response, StatusCode},
    tls::{RootCerts, TlsConfig},
};

use crate::{Notice, Notify};

/// The pause before each further try. A try that brings data starts the list anew.
const PAUSES: [Duration; 4] =
    [Duration::from_millis(100), Duration::from_millis(400), Duration::from_millis(1500), Duration::from_secs(4)];
const CONNECT_PATIENCE: Duration = Duration::from_secs(30);
/// A mirror may fetch a file before it answers. A body that takes longer, stalled or not, is resumed.
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub struct Client {
    agent: Agent,
    token: Option<String>,
}

impl Client {
    pub fn new(token: Option<String>) -> Self {
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("ubdi/", env!("CARGO_PKG_VERSION")))
            .accept_encoding("identity")
            .http_status_as_error(false)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_connect(Some(CONNECT_PATIENCE))
            .timeout_recv_response(Some(PATIENCE))
            .timeout_recv_body(Some(PATIENCE));
        Self { agent: config.build().into(), token }
    }

    /// The headers of `url`, without following a redirect.
    pub fn head(&self, url: &str) -> io::Result<Response<Body>> {
        self.request(Method::HEAD, url, 0)
    }

    fn request(&self, method: Method, url: &str, start: u64) -> io::Result<Response<Body>> {
        let mut pauses = PAUSES.iter();
        loop {
            let mut request = Request::builder().method(&method).uri(url);
            if let Some(token) = &self.token {
                request = request.header("Authorization", format!("Bearer {token}"));
            }
            if start > 0 {
                request = request.header("Range", format!("bytes={start}-"));
            }
            let request = self.agent.configure_request(request.body(()).map_err(io::Error::other)?);
            let request = if method == Method::HEAD { request.max_redirects(0) } else { request };
            let failure = match self.agent.run(request.build()) {
                Ok(response) if is_passing(response.status()) => response.status().to_string(),
                Ok(response) => return Ok(response),
                Err(error) => error.to_string(),
            };
            thread::sleep(*pauses.next().ok_or_else(|| gave_up(url, &failure))?);
        }
    }
}

fn is_passing(status: StatusCode) -> bool {
    status.is_server_error() || matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT)
}

fn gave_up(url: &str, failure: &str) -> io::Error {
    io::Error::other(format!(
        "could not download {url} in {} tries ({failure}); check the connection",
        PAUSES.len() + 1
    ))
}

pub fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// The body at an address, as one stream however often the connection breaks.
pub struct Download {
    client: Client,
    url: String,
    /// Absent while the connection is lost.
    body: Option<BodyReader<'static>>,
    position: u64,
    length: Option<u64>,
    version: Option<String>,
}

impl Download {
    pub fn start(client: Client, url: String) -> io::Result<Self> {
        let response = client.request(Method::GET, &url, 0)?;
        if response.status() != StatusCode::OK {
            let message = format!("{url} answers {}; check the name", response.status());
            return Err(io::Error::new(io::ErrorKind::NotFound, message));
        }
        let (length, version) = (response.body().content_length(), header(&response, "ETag").map(String::from));
        Ok(Self { client, url, body: Some(response.into_body().into_reader()), position: 0, length, version })
    }

    /// Copies the whole body, and reports progress on `what`.
    pub fn copy_to(mut self, output: &mut impl Write, what: &str, notify: Notify) -> io::Result<()> {
        let report = |done, total| notify(Notice::Progress { what: format!("downloading {what}"), done, total });
        while io::copy(&mut self.by_ref().take(1 << 20), output)? > 0 {
            report(self.position, self.length);
        }
        if self.length.is_none() {
            report(self.position, Some(self.position));
        }
        Ok(())
    }

    fn resume(&mut self) -> io::Result<()> {
        let response = self.client.request(Method::GET, &self.url, self.position)?;
        let range = format!("bytes {}-", self.position);
        let resent = match response.status() {
            StatusCode::OK => self.position,
            StatusCode::PARTIAL_CONTENT
                if header(&response, "Content-Range").is_some_and(|got| got.starts_with(&range)) =>
            {
                0
            }
            status => return Err(gave_up(&self.url, &status.to_string())),
        };
        if header(&response, "ETag") != self.version.as_deref() {
            return Err(io::Error::other(format!("{} changed during the download; try again", self.url)));
        }
        let mut body = response.into_body().into_reader();
        if io::copy(&mut body.by_ref().take(resent), &mut io::sink()).is_ok_and(|skipped| skipped == resent) {
            self.body = Some(body);
        }
        Ok(())
    }
}

impl Read for Download {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut pauses = PAUSES.iter();
        loop {
            let failure =
                match self.body.as_mut().map_or(Err(io::ErrorKind::UnexpectedEof.into()), |body| body.read(buffer)) {
                    Ok(0) if !buffer.is_empty() && self.length.is_some_and(|length| self.position < length) => {
                        "cut short".into()
                    }
                    Ok(bytes) => {
                        self.position += bytes as u64;
                        return Ok(bytes);
                    }
                    Err(error) => error.to_string(),
                };
            thread::sleep(*pauses.next().ok_or_else(|| gave_up(&self.url, &failure))?);
            self.body = None;
            self.resume()?;
        }
    }
}
