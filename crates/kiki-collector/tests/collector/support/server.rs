//! An HTTP server on loopback that answers as a test tells it to, and remembers what it was asked.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::http::{HeaderMap, Uri};
use axum::response::Response;

#[derive(Clone)]
pub struct Request {
    pub path: String,
    pub authorization: String,
    pub body: String,
    pub at: Instant,
}

impl Request {
    /// A form field, or "".
    pub fn field(&self, name: &str) -> String {
        let mut fields = form_urlencoded::parse(self.body.as_bytes());
        fields.find(|(key, _)| key == name).map(|(_, value)| value.into()).unwrap_or_default()
    }
}

pub type Reply = Response<String>;

pub fn reply(status: u16, body: impl ToString) -> Reply {
    Response::builder().status(status).body(body.to_string()).unwrap()
}

pub fn with_header(mut reply: Reply, name: &'static str, value: &str) -> Reply {
    reply.headers_mut().insert(name, value.parse().unwrap());
    reply
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
    _runtime: tokio::runtime::Runtime,
}

impl Server {
    pub fn start(answer: impl FnMut(&Request) -> Reply + Send + 'static) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let (log, answer) = (requests.clone(), Arc::new(Mutex::new(answer)));
        let handle = move |uri: Uri, headers: HeaderMap, body: String| async move {
            let authorization = headers.get("authorization").map(|value| value.to_str().unwrap());
            let authorization = authorization.unwrap_or_default().to_owned();
            let request =
                Request { path: uri.path().into(), authorization, body, at: Instant::now() };
            log.lock().unwrap().push(request.clone());
            answer.lock().unwrap()(&request)
        };
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let app = axum::Router::new().fallback(axum::routing::post(handle));
        runtime.spawn(axum::serve(listener, app).into_future());
        Self { url, requests, _runtime: runtime }
    }

    /// The requests so far whose path ends so.
    pub fn requests(&self, ending: &str) -> Vec<Request> {
        let requests = self.requests.lock().unwrap();
        requests.iter().filter(|request| request.path.ends_with(ending)).cloned().collect()
    }
}
