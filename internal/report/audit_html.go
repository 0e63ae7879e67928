package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/remit/remit/internal/audit"
)

var (
	//go:embed audit_page/page.html
	auditPage string
	//go:embed audit_page/page.css
	auditStyle string
	//go:embed audit_page/picture.js
	auditPicture string
	//go:embed audit_page/page.js
	auditScript string
)

// AuditHTML writes a review as one page that loads nothing. Its script draws from the result as
// JSON, so the page stays light for any number of cards. Without scripts it shows the text report.
func AuditHTML(w io.Writer, result audit.Result) error {
	page, err := template.New("audit").Parse(auditPage)
	if err != nil {
		return err
	}
	titles := map[string]string{}
	for _, rule := range result.Rules {
		titles[rule.Code] = rule.Title
	}
	var text strings.Builder
	AuditText(&text, result)
	// A browser hashes a script after turning CRLF, which a Windows checkout may have, into LF.
	lf := strings.NewReplacer("\r\n", "\n")
	style, script := lf.Replace(auditStyle), lf.Replace(auditPicture+auditScript)
	return page.Execute(w, struct {
		Result    audit.Result
		Titles    map[string]string
		Facts     []fact
		Tally     tally
		Text, CSP string
		Style     template.CSS
		Script    template.JS
	}{
		result, titles, evidence(result.Evidence), countFindings(result.Findings), text.String(),
		fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; "+
			"form-action 'none'; require-trusted-types-for 'script'", cspHash(style), cspHash(script)),
		template.CSS(style), template.JS(script),
	})
}

func cspHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
