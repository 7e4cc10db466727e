//! The messages that come before a session has begun.
//!
//! The SDK takes an unknown method there for a request that lacks its `_meta`, and gives up on
//! anything that is no request. A probing client needs "method not found" to know to fall back.

use rmcp::model::{ClientJsonRpcMessage, ClientRequest, ErrorCode, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};

/// With the wrong parameters, the SDK takes these for unknown methods too.
const KNOWN_METHODS: [&str; 4] = ["initialize", "server/discover", "tools/list", "tools/call"];

/// A transport that, until the session has begun, answers unknown methods itself and drops what is no request.
pub struct Handshake<T> {
    inner: T,
    has_begun: bool,
}

impl<T> Handshake<T> {
    pub fn new(inner: T) -> Self {
        Handshake { inner, has_begun: false }
    }
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Handshake<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        item: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.inner.send(item)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let message = self.inner.receive().await?;
            if self.has_begun {
                return Some(message);
            }
            let JsonRpcMessage::Request(request) = &message else { continue };
            if is_unknown(&request.request) {
                let error = ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "method not found", None);
                self.inner.send(JsonRpcMessage::error(error, Some(request.id.clone()))).await.ok()?;
                continue;
            }
            self.has_begun = begins_session(&request.request);
            return Some(message);
        }
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.inner.close().await
    }
}

fn is_unknown(request: &ClientRequest) -> bool {
    matches!(request, ClientRequest::CustomRequest(custom) if !KNOWN_METHODS.contains(&&*custom.method))
}

/// A stateless client sends no `initialize`, and goes straight to the tools.
fn begins_session(request: &ClientRequest) -> bool {
    matches!(
        request,
        ClientRequest::InitializeRequest(_)
            | ClientRequest::CallToolRequest(_)
            | ClientRequest::ListToolsRequest(_)
    )
}
