//! `puzzler lsp`: the Language Server Protocol over standard input and output.
//!
//! A spec is one small file, so each message is answered in full before the next is read, on one thread.
//! The server opens no file: it knows only the texts that the editor sends.

mod document;

use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};

use gen_lsp_types as lsp;
use lsp::{Notification as _, Request as _};
use lsp_server::{ErrorCode, Message, Notification, Request, Response, ResponseError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{ExitStatus, terminal};
use crate::base::error::{Diagnostic, Error, Result};
use document::Document;

#[derive(clap::Args)]
pub struct ServerArgs {
    /// Use standard input and output. It always does, but some editors pass this
    #[arg(long)]
    stdio: bool,
}

#[derive(Default)]
struct Server {
    stage: ServerStage,
    shows_markdown: bool,
    documents: HashMap<lsp::Uri, Document>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum ServerStage {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

type ServerReply = Result<Value, ResponseError>;

pub fn run(mut out: &mut dyn Write) -> Result<ExitStatus> {
    if io::stdin().is_terminal() {
        terminal::say("waiting for an editor's messages on standard input; Ctrl-D ends it");
    }
    let (mut server, mut input) = (Server::default(), io::stdin().lock());
    let unreadable = |error| Diagnostic::error(format!("cannot read the editor's message: {error}"));
    while let Some(message) = Message::read(&mut input).map_err(unreadable)? {
        let outgoing = match message {
            Message::Request(request) => {
                Some(Response { id: request.id.clone(), response_result: server.answer(request) }.into())
            }
            Message::Notification(notice) if notice.method == lsp::ExitNotification::METHOD.as_str() => break,
            Message::Notification(notice) => server.hear(notice).map(|diagnostics| {
                Notification::new(lsp::PublishDiagnosticsNotification::METHOD.to_string(), diagnostics).into()
            }),
            Message::Response(_) => None,
        };
        outgoing.iter().try_for_each(|message: &Message| message.write(&mut out))?;
    }
    Ok(if server.stage == ServerStage::ShutDown { ExitStatus::Success } else { ExitStatus::Failure })
}

impl Server {
    fn answer(&mut self, Request { method, params, .. }: Request) -> ServerReply {
        use lsp::LspRequestMethod as Method;
        match (self.stage, Method::from(method.as_str())) {
            (ServerStage::Starting, lsp::InitializeRequest::METHOD) => Ok(self.initialize(&params)),
            (ServerStage::Starting, _) => Err(refusal(ErrorCode::ServerNotInitialized, "`initialize` comes first")),
            (ServerStage::ShutDown, _) => Err(refusal(ErrorCode::InvalidRequest, "the server has been shut down")),
            (_, Method::Shutdown) => {
                self.stage = ServerStage::ShutDown;
                Ok(Value::Null)
            }
            (_, Method::TextDocumentCompletion) => self.at(params, |document, at| Ok(document.completions(at))),
            (_, Method::TextDocumentHover) => {
                self.at(params, |document, at| Ok(document.hover(at, self.shows_markdown)))
            }
            (_, Method::TextDocumentDefinition) => self.at(params, |document, at| Ok(document.definition(at))),
            (_, Method::TextDocumentPrepareRename) => self.at(params, Document::renamable),
            (_, Method::TextDocumentReferences) => {
                let lsp::ReferenceParams { context, .. } = parsed(params.clone())?;
                self.at(params, |document, at| Ok(document.references(at, context.include_declaration)))
            }
            (_, Method::TextDocumentRename) => {
                let lsp::RenameParams { new_name, .. } = parsed(params.clone())?;
                self.at(params, |document, at| document.rename(at, &new_name))
            }
            (_, Method::TextDocumentFormatting) => {
                let document: lsp::TextDocumentIdentifier = parsed(params["textDocument"].clone())?;
                reply(Ok(self.document(&document.uri)?.formatting()))
            }
            _ => Err(refusal(ErrorCode::MethodNotFound, format!("puzzler does not offer `{method}`"))),
        }
    }

    /// Reads only the one capability that matters, so that no editor is refused over another.
    fn initialize(&mut self, params: &Value) -> Value {
        let formats = params["capabilities"]["textDocument"]["hover"]["contentFormat"].as_array();
        self.shows_markdown = formats.is_some_and(|formats| formats.iter().any(|format| format == "markdown"));
        self.stage = ServerStage::Serving;
        let capabilities = lsp::ServerCapabilities {
            text_document_sync: Some(lsp::TextDocumentSyncKind::Full.into()),
            completion_provider: Some(lsp::CompletionOptions::default()),
            hover_provider: Some(true.into()),
            definition_provider: Some(true.into()),
            references_provider: Some(true.into()),
            rename_provider: Some(lsp::RenameOptions { prepare_provider: Some(true), ..Default::default() }.into()),
            document_formatting_provider: Some(true.into()),
            ..Default::default()
        };
        let info = lsp::ServerInfo { name: "puzzler".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        serde_json::json!(lsp::InitializeResult { capabilities, server_info: Some(info) })
    }

    fn document(&self, uri: &lsp::Uri) -> Result<&Document, ResponseError> {
        self.documents.get(uri).ok_or_else(|| refusal(ErrorCode::InvalidParams, format!("{} is not open", uri.0)))
    }

    /// Answers a request about a place in a document.
    fn at<T: Serialize>(
        &self,
        params: Value,
        answer: impl FnOnce(&Document, lsp::Position) -> Result<T>,
    ) -> ServerReply {
        let lsp::TextDocumentPositionParams { text_document, position } = parsed(params)?;
        reply(answer(self.document(&text_document.uri)?, position))
    }

    /// Follows a change to the open documents. The protocol has no way to refuse a notification.
    fn hear(&mut self, Notification { method, params }: Notification) -> Option<lsp::PublishDiagnosticsParams> {
        use lsp::LspNotificationMethod as Method;
        let (uri, version, text) = match Method::from(method.as_str()) {
            _ if self.stage != ServerStage::Serving => return None,
            Method::TextDocumentDidOpen => {
                let opened = parsed::<lsp::DidOpenTextDocumentParams>(params).ok()?.text_document;
                (opened.uri, opened.version, opened.text)
            }
            Method::TextDocumentDidChange => {
                let lsp::DidChangeTextDocumentParams { text_document, content_changes } = parsed(params).ok()?;
                let uri = text_document.text_document_identifier.uri;
                let text = self.documents.get(&uri)?.changed(content_changes);
                (uri, text_document.version, text)
            }
            Method::TextDocumentDidClose => {
                let uri = parsed::<lsp::DidCloseTextDocumentParams>(params).ok()?.text_document.uri;
                self.documents.remove(&uri);
                return Some(lsp::PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() });
            }
            _ => return None,
        };
        let document = Document::new(uri.clone(), text);
        let diagnostics = document.diagnostics();
        self.documents.insert(uri.clone(), document);
        Some(lsp::PublishDiagnosticsParams { uri, version: Some(version), diagnostics })
    }
}

fn parsed<T: DeserializeOwned>(params: Value) -> Result<T, ResponseError> {
    serde_json::from_value(params).map_err(|error| refusal(ErrorCode::InvalidParams, error.to_string()))
}

fn reply(answer: Result<impl Serialize>) -> ServerReply {
    let failed = |error: Error| refusal(ErrorCode::RequestFailed, error.to_string());
    answer.map(|answer| serde_json::json!(answer)).map_err(failed)
}

fn refusal(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError { code: code as i32, message: message.into(), data: None }
}
