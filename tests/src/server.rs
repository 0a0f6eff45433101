//! A scripted HTTP server on loopback. It has a thread of its own, so it serves sync and async tests alike.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::oneshot;

pub type Response = http::Response<Vec<u8>>;

/// What the server does with a request.
#[derive(Clone)]
pub enum Act {
    Respond(Response),
    /// Resets the connection.
    Reset,
    /// Says nothing, until the client hangs up.
    Stall,
    /// Sends the response as the start of a longer one, and hangs up.
    Cut(Response),
    /// Sends the response as the start of a longer one, and then says nothing.
    StallAfter(Response),
    /// Repeats the body for as long as the client reads.
    Endless(Response),
}

impl From<Response> for Act {
    fn from(response: Response) -> Self {
        Self::Respond(response)
    }
}

#[derive(Clone, Debug)]
pub struct Received {
    /// The path and the query.
    pub target: String,
    pub headers: http::HeaderMap,
    pub body: Value,
}

impl Received {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }
}

type Script = Box<dyn Fn(usize, &Received) -> Act + Send + Sync>;

struct Shared {
    script: Script,
    received: Mutex<Vec<Received>>,
    abandoned: AtomicUsize,
}

/// Stops when it is dropped.
pub struct Server {
    url: String,
    shared: Arc<Shared>,
    _stop: oneshot::Sender<()>,
}

impl Server {
    /// Does `acts` in order, and then repeats the last.
    pub fn scripted(acts: impl IntoIterator<Item = impl Into<Act>>) -> Self {
        let acts: Vec<Act> = acts.into_iter().map(Into::into).collect();
        Self::start(move |index, _| acts[index.min(acts.len() - 1)].clone())
    }

    /// `script` gets each request with its number, from 0.
    pub fn start(script: impl Fn(usize, &Received) -> Act + Send + Sync + 'static) -> Self {
        let shared = Arc::new(Shared {
            script: Box::new(script),
            received: Mutex::default(),
            abandoned: AtomicUsize::new(0),
        });
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let url = format!("http://{}", socket.local_addr().unwrap());
        let ((stop, stopped), (ready, is_ready)) = (oneshot::channel(), std::sync::mpsc::channel());
        let serving = Arc::clone(&shared);
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap().block_on(async {
                let listener = socket.listen(4096).unwrap();
                ready.send(()).unwrap();
                tokio::spawn(async move {
                    loop {
                        tokio::spawn(serve(listener.accept().await.unwrap().0, Arc::clone(&serving)));
                    }
                });
                stopped.await.ok()
            })
        });
        is_ready.recv().unwrap();
        Self { url, shared, _stop: stop }
    }

    /// Such as `http://127.0.0.1:41234`.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn requests(&self) -> Vec<Received> {
        self.shared.received.lock().unwrap().clone()
    }

    pub fn request_count(&self) -> usize {
        self.shared.received.lock().unwrap().len()
    }

    /// How many stalled requests the client has hung up on.
    pub fn abandoned(&self) -> usize {
        self.shared.abandoned.load(Ordering::SeqCst)
    }
}

async fn serve(stream: TcpStream, shared: Arc<Shared>) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let request = read_request(&mut stream).await?;
    let index = {
        let mut received = shared.received.lock().unwrap();
        received.push(request.clone());
        received.len() - 1
    };
    let mut stream = stream.into_inner();
    match (shared.script)(index, &request) {
        Act::Respond(response) => return write(&mut stream, &response, response.body().len()).await,
        Act::Reset => return stream.set_zero_linger(),
        Act::Cut(response) => return write(&mut stream, &response, 1 << 40).await,
        Act::Endless(response) => {
            write(&mut stream, &response, 1 << 40).await?;
            let block = response.body().repeat(1 + (64 << 10) / response.body().len());
            loop {
                stream.write_all(&block).await?;
            }
        }
        Act::StallAfter(response) => write(&mut stream, &response, 1 << 40).await?,
        Act::Stall => {}
    }
    let hung_up = stream.read(&mut [0]).await;
    shared.abandoned.fetch_add(1, Ordering::SeqCst);
    hung_up.map(drop)
}

async fn read_request(stream: &mut BufReader<TcpStream>) -> io::Result<Received> {
    let mut lines = (&mut *stream).lines();
    let first = lines.next_line().await?.ok_or(io::ErrorKind::UnexpectedEof)?;
    let mut headers = http::HeaderMap::new();
    while let Some((name, value)) = lines.next_line().await?.unwrap_or_default().split_once(':') {
        headers.append(name.parse::<http::HeaderName>().unwrap(), value.trim().parse().unwrap());
    }
    let mut body =
        vec![0; headers.get("content-length").map_or(0, |length| length.to_str().unwrap().parse().unwrap())];
    stream.read_exact(&mut body).await?;
    let target = first.split(' ').nth(1).unwrap().to_owned();
    Ok(Received { target, headers, body: serde_json::from_slice(&body).unwrap_or_default() })
}

async fn write(stream: &mut TcpStream, response: &Response, length: usize) -> io::Result<()> {
    let mut head = format!(
        "HTTP/1.1 {} \r\nconnection: close\r\ncontent-length: {length}\r\n",
        response.status().as_u16()
    );
    for (name, value) in response.headers() {
        head.extend([name.as_str(), ": ", value.to_str().unwrap(), "\r\n"]);
    }
    stream.write_all(&[head.as_bytes(), b"\r\n", response.body()].concat()).await
}
