//! Lets the worker send messages to the client, in order and without waiting.

use std::pin::Pin;

use futures::channel::mpsc::{UnboundedSender, unbounded};
use futures::future::join;
use futures::{FutureExt, StreamExt};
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
    detached: UnboundedSender<Sending>,
}

/// A progress indicator, which ends when this is dropped.
pub struct Progress {
    _end: oneshot::Sender<()>,
}

impl Outbox {
    /// The future does the sending.
    pub fn new(client: Client) -> (Self, impl Future<Output = ()>) {
        let ((queue, queued), (detached, begun)) = (unbounded::<Sending>(), unbounded::<Sending>());
        let delivery = join(queued.for_each(|sending| sending), begun.for_each_concurrent(None, |exchange| exchange));
        (Self { client, queue, detached }, delivery.map(drop))
    }

    pub fn notify<N: Notification<Params: Send>>(&self, params: N::Params) {
        let client = self.client.clone();
        _ = self.queue.unbounded_send(Box::pin(async move { client.send_notification::<N>(params).await }));
    }

    pub fn warn(&self, message: String) {
        self.notify::<ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message });
    }

    /// Later messages do not wait for the client's answer.
    fn detach(&self, exchange: impl Future<Output = ()> + Send + 'static) {
        let detached = self.detached.clone();
        _ = self.queue.unbounded_send(Box::pin(async move { _ = detached.unbounded_send(Box::pin(exchange)) }));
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
