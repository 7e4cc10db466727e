//! The ledger as an MCP server on stdio. It keeps nothing between calls, so it sees every change.

mod arguments;
mod handshake;
mod read;
mod scope;
mod tools;
mod write;

use std::io::{self, Write};

use anyhow::Result;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject,
    ListToolsResult, MetaObject, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use ulc::Problem;
use ulc::model::Lid;
use ulc::project::Workspace;
use ulc::text::{self, Redactor};

use self::handshake::Handshake;
use self::scope::Scope;
use self::tools::{TOOLS, Tool};

/// Agents warn of a result over 10,000 tokens.
const MAX_RESULT_BYTES: usize = 20_000;

const INSTRUCTIONS: &str = "This server holds the project's goals, constraints and decisions, with the reasons for them. \
    ledger_resume gives the context to start from, unless a context block is already in the conversation. \
    ledger_recall finds out whether something was already decided or tried, and why.";

pub struct Server {
    pub workspace: Workspace,
    /// The entry that the command line chose.
    pub named: Option<Lid>,
    /// Whether it may read the other entries too, apart from private ones.
    pub opens_all: bool,
    pub allows_write: bool,
    /// The name for its records, in place of the client's.
    pub agent: Option<String>,
}

pub fn serve(server: Server) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let (stdin, stdout) = rmcp::transport::stdio();
    let result = runtime.block_on(async {
        match server.serve(Handshake::new(AsyncRwTransport::new_server(stdin, stdout))).await {
            Ok(running) => {
                running.waiting().await?;
                Ok(())
            }
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    });
    // A thread may be blocked on stdin, and would be waited for.
    runtime.shutdown_background();
    result
}

/// Stderr is the server's log, which is for the user.
fn log_warning(warning: &Problem) {
    _ = writeln!(io::stderr(), "warning: {}", text::for_terminal(&text::redacted(&warning.to_string())));
}

fn identity() -> Implementation {
    Implementation::new("ulc", env!("CARGO_PKG_VERSION"))
}

/// A stateless client has had no handshake to learn the server's name from.
fn signature() -> Option<MetaObject> {
    let mut meta = JsonObject::new();
    meta.insert("io.modelcontextprotocol/serverInfo".into(), serde_json::to_value(identity()).ok()?);
    Some(MetaObject(meta))
}

/// What the model gets back from a tool. A failure is a result too, so that the model can read it and try again.
fn tool_result(outcome: Result<String>, mut redactor: Redactor) -> CallToolResult {
    match outcome {
        Ok(mut text) => {
            if let Some(warning) = redactor.warning() {
                text += &format!("\nwarning: {}\n", text::clip(&warning.message, 500));
            }
            CallToolResult::success(vec![ContentBlock::text(text)])
        }
        Err(error) => {
            let text = redactor.clean(&Problem::from(error).with_hint_text(), "the error");
            CallToolResult::error(vec![ContentBlock::text(text::clip(&text, 2_000))])
        }
    }
}

impl Server {
    fn tools(&self) -> impl Iterator<Item = &'static Tool> {
        TOOLS.iter().filter(|tool| self.allows_write || !tool.writes)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(identity())
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult {
            meta: signature(),
            ..ListToolsResult::with_all_items(self.tools().map(Tool::describe).collect())
        })
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.tools().find(|tool| tool.name == request.name) else {
            return Err(ErrorData::invalid_params(
                format!("unknown tool {}", text::excerpt(&request.name, 128)),
                None,
            ));
        };
        let client = context.client_info().map(|client| client.name);
        // Only Codex sends its session with a request.
        let session = context.meta.get("sessionId").and_then(|id| id.as_str()).map(String::from);
        let mut redactor = Redactor::default();
        let outcome = Scope::of(self, client.as_deref(), session)
            .and_then(|scope| (tool.run)(&scope, request.arguments.unwrap_or_default(), &mut redactor));
        for notice in self.workspace.ledger.take_notices().values().flatten() {
            log_warning(notice);
        }
        Ok(tool_result(outcome, redactor).with_meta(signature()).into())
    }
}
