//! The messages that come before a session has begun.
//!
//! The SDK takes an unknown method there for a request that lacks its `_meta`, and gives up on
//! anything that is no request. A probing client needs "method not found" to know to fall back.

use rmcp::model::{ClientJsonRpcMessage, ClientRequest, ErrorCode, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};

pub struct Opening<T> {
    inner: T,
    has_begun: bool,
}

impl<T> Opening<T> {
    pub fn new(inner: T) -> Self {
        Opening { inner, has_begun: false }
    }
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Opening<T> {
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
            match &message {
                _ if self.has_begun => return Some(message),
                JsonRpcMessage::Request(request) => match &request.request {
                    ClientRequest::CustomRequest(unknown) if !KNOWN.contains(&&*unknown.method) => {
                        let error = ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "method not found", None);
                        self.inner.send(JsonRpcMessage::error(error, Some(request.id.clone()))).await.ok()?;
                    }
                    known => {
                        self.has_begun = matches!(
                            known,
                            ClientRequest::InitializeRequest(_)
                                | ClientRequest::CallToolRequest(_)
                                | ClientRequest::ListToolsRequest(_)
                        );
                        return Some(message);
                    }
                },
                _ => {}
            }
        }
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.inner.close().await
    }
}

/// With the wrong parameters, the SDK takes these for unknown methods too.
const KNOWN: [&str; 4] = ["initialize", "server/discover", "tools/list", "tools/call"];
