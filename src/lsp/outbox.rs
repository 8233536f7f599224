//! Lets the worker send messages to the client, in order and without waiting.

use std::pin::Pin;

use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::notification::{Notification, ShowMessage};
use tower_lsp_server::ls_types::request::Request;
use tower_lsp_server::ls_types::{ConfigurationItem, LSPAny, MessageType, NumberOrString, ShowMessageParams};

type Sending = Pin<Box<dyn Future<Output = ()> + Send>>;

#[derive(Clone)]
pub struct Outbox {
    client: Client,
    queue: UnboundedSender<Sending>,
}

/// A progress indicator, which ends when this is dropped.
pub struct Progress {
    _end: oneshot::Sender<()>,
}

impl Outbox {
    /// Call it inside the runtime.
    pub fn new(client: Client) -> Self {
        let (queue, mut sendings) = unbounded_channel::<Sending>();
        tokio::spawn(async move {
            while let Some(sending) = sendings.recv().await {
                sending.await;
            }
        });
        Self { client, queue }
    }

    pub fn notify<N: Notification<Params: Send>>(&self, params: N::Params) {
        let client = self.client.clone();
        _ = self.queue.send(Box::pin(async move { client.send_notification::<N>(params).await }));
    }

    pub fn warn(&self, message: String) {
        self.notify::<ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message });
    }

    /// Later messages do not wait for the client's answer.
    fn detach(&self, exchange: impl Future<Output = ()> + Send + 'static) {
        _ = self.queue.send(Box::pin(async move { drop(tokio::spawn(exchange)) }));
    }

    /// Asks the client to ask again for something that has changed.
    pub fn refresh<R: Request<Params = ()>>(&self) {
        let client = self.client.clone();
        self.detach(async move { _ = client.send_request::<R>(()).await });
    }

    pub fn settings(&self, section: &str, receive: impl FnOnce(LSPAny) + Send + 'static) {
        let (client, item) =
            (self.client.clone(), ConfigurationItem { scope_uri: None, section: Some(section.into()) });
        self.detach(async move {
            if let Some(value) = client.configuration(vec![item]).await.ok().and_then(|mut values| values.pop()) {
                receive(value);
            }
        });
    }

    pub fn progress(&self, title: String) -> Progress {
        let (client, (end, ended)) = (self.client.clone(), oneshot::channel());
        self.detach(async move {
            let token = NumberOrString::String(format!("shaderlens/{}", client.next_request_id()));
            if client.create_work_done_progress(token.clone()).await.is_ok() {
                let ongoing = client.progress(token, title).begin().await;
                _ = ended.await;
                ongoing.finish().await;
            }
        });
        Progress { _end: end }
    }
}
