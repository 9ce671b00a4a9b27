package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/sauerworld/sauerworld/internal/model"
)

// signedBody is a message in the JSON format. It is a public contract, which docs/webhooks.md describes.
type signedBody struct {
	Type      string      `json:"type"`
	Timestamp time.Time   `json:"timestamp"`
	Topic     model.Topic `json:"topic"`
	Title     string      `json:"title"`
	Lines     []string    `json:"lines"`
	URL       *string     `json:"url"`
	Data      any         `json:"data"`
}

// signedRequest writes a message as Standard Webhooks describes.
func signedRequest(ctx context.Context, keys model.WebhookKeys, m message) (*http.Request, error) {
	content := signedBody{
		Type: m.Type, Timestamp: m.At.UTC().Truncate(time.Second), Topic: m.Topic, Title: m.Title, Lines: append([]string{}, m.Lines...), Data: m.Data,
	}
	if link := m.link(); link != "" {
		content.URL = &link
	}
	body, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	signer, err := standard.NewWebhook(keys.Secret)
	if err != nil {
		return nil, err
	}
	signature, err := signer.Sign(m.MessageID, m.sentAt, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, keys.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set(standard.HeaderWebhookID, m.MessageID)
	request.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(m.sentAt.Unix(), 10))
	request.Header.Set(standard.HeaderWebhookSignature, signature)
	return request, nil
}
