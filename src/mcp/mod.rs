//! The MCP server: five tools over the store, on stdin and stdout.

mod answers;
mod arguments;
mod codex;
mod snapshot;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use rmcp::handler::server::tool::ToolCallContext;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt, tool, tool_handler, tool_router};

use self::arguments::{DomainName, Topic};
use self::snapshot::Snapshot;
use crate::agent::tools::FOLDER_ARGUMENT;
use crate::store::decision::NewDecision;
use crate::sys::paths;

/// Every conversation pays for this text, while the tools' own load on demand.
const INSTRUCTIONS: &str = "This project's rules and decisions. Look one up before choosing a library or an approach; record one when the user settles a choice.";

/// Serves until the client closes stdin.
pub fn serve() -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let served = runtime.block_on(async {
        match Server::default().serve(rmcp::transport::stdio()).await {
            Ok(running) => Ok(running.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    });
    // Waiting would hang on the thread that reads stdin.
    runtime.shutdown_background();
    served
}

#[derive(Default)]
struct Server {
    snapshot: Mutex<Option<Snapshot>>,
    /// Where the agent that made the present call works, if the hook said.
    folder: Mutex<Option<PathBuf>>,
}

impl Server {
    /// Answers from the store as it is now. A failure goes to the model, which can correct its call.
    fn answer(&self, from: impl FnOnce(&Snapshot) -> Result<String>) -> CallToolResult {
        let mut kept = self.snapshot.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = self.folder.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = Snapshot::refresh(&mut kept, folder.as_deref()).and_then(|snapshot| {
            let answer = from(snapshot)?;
            Ok(answers::with_problems(answer, &snapshot.store))
        });
        match answer {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]),
        }
    }
}

#[tool_router]
impl Server {
    /// List the project's rule domains, with their size and keywords.
    #[tool(annotations(
        title = "List rule domains",
        read_only_hint = true,
        open_world_hint = false
    ))]
    fn list_domains(&self) -> CallToolResult {
        self.answer(|snapshot| Ok(answers::domains(&snapshot.store)))
    }

    /// Get all the rules of one domain.
    #[tool(annotations(
        title = "Get a domain's rules",
        read_only_hint = true,
        open_world_hint = false
    ))]
    fn get_rule_pack(&self, Parameters(name): Parameters<DomainName>) -> CallToolResult {
        self.answer(|snapshot| answers::rule_pack(snapshot, &name.domain))
    }

    /// Get the decisions on a topic, with what they rejected and why. If none matches, it lists the titles; call again with an id.
    #[tool(annotations(
        title = "Get decisions on a topic",
        read_only_hint = true,
        open_world_hint = false
    ))]
    fn get_decisions(&self, Parameters(topic): Parameters<Topic>) -> CallToolResult {
        self.answer(|snapshot| Ok(answers::decisions_on(snapshot, &topic.topic)))
    }

    /// Get the project's weightiest decisions, before planning a larger change.
    #[tool(annotations(
        title = "Get the main decisions",
        read_only_hint = true,
        open_world_hint = false
    ))]
    fn surface_decisions(&self) -> CallToolResult {
        self.answer(|snapshot| Ok(answers::weightiest(&snapshot.store)))
    }

    /// Record a choice that the user has settled. From then on it is recalled when it matters, and code that uses a rejected option is stopped.
    #[tool(annotations(
        title = "Record a decision",
        read_only_hint = false,
        destructive_hint = false,
        idempotent_hint = true,
        open_world_hint = false
    ))]
    fn record_decision(&self, Parameters(new): Parameters<NewDecision>) -> CallToolResult {
        self.answer(|snapshot| answers::record(&snapshot.store, &new))
    }
}

#[tool_handler]
impl ServerHandler for Server {
    async fn call_tool(
        &self,
        mut request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        codex::enter_folder(&context.meta)?;
        let folder = request
            .arguments
            .as_mut()
            .and_then(|own| own.remove(FOLDER_ARGUMENT));
        *self.folder.lock().unwrap_or_else(PoisonError::into_inner) =
            folder.and_then(|own| Some(paths::from_client(own.as_str()?)));
        Self::tool_router()
            .call(ToolCallContext::new(self, request, context))
            .await
    }

    fn get_info(&self) -> ServerConfig {
        let wanted = [(codex::CAPABILITY.to_owned(), Default::default())];
        let capabilities = ServerCapabilities::builder().enable_experimental_with(wanted.into());
        ServerConfig::new(capabilities.enable_tools().build())
            .with_server_info(Implementation::new("precept", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }
}
