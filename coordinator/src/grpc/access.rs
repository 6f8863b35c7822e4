use galley_plumbing::Token;
use tonic::service::Interceptor;
use tonic::{Request, Status};

/// Lets a call through only with one kind of token, if that is set.
#[derive(Clone)]
pub(super) struct Guard {
    kind: &'static str,
    /// Digests are compared in constant time.
    expected: Option<blake3::Hash>,
}

impl Guard {
    pub(super) fn new(kind: &'static str, token: Option<&Token>) -> Guard {
        Guard { kind, expected: token.map(|token| blake3::hash(token.header().as_bytes())) }
    }
}

impl Interceptor for Guard {
    fn call(&mut self, request: Request<()>) -> Result<Request<()>, Status> {
        let kind = self.kind;
        let given = request.metadata().get("authorization").map(|it| blake3::hash(it.as_bytes()));
        match (self.expected, given) {
            (Some(_), None) => Err(Status::unauthenticated(format!(
                "this call needs the {kind} token; set GALLEY_TOKEN or use --token-file"
            ))),
            (Some(expected), Some(given)) if expected != given => {
                Err(Status::permission_denied(format!("that is not the {kind} token")))
            }
            _ => Ok(request),
        }
    }
}
