//! A file server on loopback that misbehaves on request.

use std::{
    collections::{HashMap, VecDeque},
    io::{self, BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
    thread,
};

pub const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

pub enum Fault {
    Unavailable,
    /// Closes the connection after this many bytes of the body.
    CutAfter(usize),
    IgnoresRange,
    /// Serves another version of the file.
    Changed,
}

#[derive(Default)]
pub struct State {
    pub files: HashMap<String, Vec<u8>>,
    /// One for each GET to come.
    pub faults: VecDeque<Fault>,
    /// Each request's line and headers, in lower case.
    pub requests: Vec<String>,
    pub whole_bodies: usize,
}

pub struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn with(files: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let files = files.into_iter().map(|(path, bytes)| (path.to_owned(), bytes)).collect();
        let state = Arc::new(Mutex::new(State { files, ..State::default() }));
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: state.clone() };
        thread::spawn(move || listener.incoming().flatten().for_each(|client| drop(answer(client, &state))));
        server
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

fn answer(mut client: TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let lines =
        Vec::from_iter(BufReader::new(&client).lines().map_while(|line| line.ok().filter(|line| !line.is_empty())));
    let request = lines.join("\n").to_lowercase();
    let [method, path, ..] = Vec::from_iter(request.split(' '))[..] else { return Ok(()) };
    let state = &mut *state.lock().unwrap();
    state.requests.push(request.clone());
    let fault = if method == "get" { state.faults.pop_front() } else { None };
    let file = state.files.get(path);
    let range =
        request.lines().find_map(|line| line.strip_prefix("range: bytes=")?.strip_suffix('-')?.parse::<usize>().ok());
    let (status, body) = match (file, &fault, range) {
        (_, Some(Fault::Unavailable), _) => ("503 Unavailable".into(), &[][..]),
        (None, ..) => ("404 Not Found".into(), &[][..]),
        (Some(file), Some(Fault::IgnoresRange), _) | (Some(file), _, None) => ("200 OK".into(), &file[..]),
        (Some(file), _, Some(start)) => (
            format!("206 Partial Content\r\nContent-Range: bytes {start}-{}/{}", file.len() - 1, file.len()),
            &file[start..],
        ),
    };
    let version = u8::from(matches!(fault, Some(Fault::Changed)));
    let headers = format!(
        "Content-Length: {}\r\nETag: \"{version}\"\r\nX-Repo-Commit: {COMMIT}\r\nConnection: close",
        body.len()
    );
    client.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n").as_bytes())?;
    match fault {
        _ if method == "head" => (),
        Some(Fault::CutAfter(bytes)) => client.write_all(&body[..bytes])?,
        _ => client.write_all(body).map(|()| state.whole_bodies += 1)?,
    }
    Ok(())
}
