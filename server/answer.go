package server

import (
	"encoding/json"
	"errors"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"time"

	"github.com/podium-ml/podium/page"
)

// takeTime lifts the limit on an answer's time, once the request is known to be the owner's.
func takeTime(w http.ResponseWriter) error {
	return http.NewResponseController(w).SetWriteDeadline(time.Time{})
}

// refusal is an error whose text is for the user.
type refusal struct {
	status int
	text   string
}

func (r refusal) Error() string { return r.text }

var (
	errNotFound    = refusal{http.StatusNotFound, "There is nothing here."}
	errWrongMethod = refusal{http.StatusMethodNotAllowed, "That HTTP method is not used here."}
)

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if refused, ok := errors.AsType[refusal](err); ok {
		status = refused.status
	}
	http.Error(w, err.Error(), status)
}

// failure is that of a call which was in order.
func failure(text string) error { return refusal{http.StatusUnprocessableEntity, text} }

// writeAnswer writes JSON or, where bytes come beside it, a form, which browsers can take apart.
func writeAnswer(w http.ResponseWriter, answer page.Answer) error {
	value, err := json.Marshal(answer.Value)
	if err != nil {
		return err
	}
	// A write fails only when the browser has gone, and then nobody is left to tell.
	if answer.Buffer == nil && answer.Media == nil {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(value)
		return nil
	}
	form := multipart.NewWriter(w)
	w.Header().Set("Content-Type", form.FormDataContentType())
	_ = form.WriteField("value", string(value))
	if answer.Buffer != nil {
		writePart(form, "buffer", page.Medium{Type: "application/octet-stream", Data: answer.Buffer})
	}
	for _, medium := range answer.Media {
		writePart(form, "media", medium)
	}
	_ = form.Close()
	return nil
}

func writePart(form *multipart.Writer, field string, medium page.Medium) {
	header := textproto.MIMEHeader{"Content-Disposition": {multipart.FileContentDisposition(field, field)}, "Content-Type": {medium.Type}}
	if part, err := form.CreatePart(header); err == nil {
		_, _ = part.Write(medium.Data)
	}
}
