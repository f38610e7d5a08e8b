package schema

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	netutils "k8s.io/utils/net"
)

// syntax returns the check that validation.txt calls by a name, or nil. Each is that of the most lenient minor.
func syntax(name string) textCheck {
	switch name {
	case "dns-label":
		return worded(validation.IsDNS1123Label, 63, "must be a lowercase DNS name without dots")
	case "dns-name":
		return worded(validation.IsDNS1123Subdomain, 253, "must be a lowercase DNS name")
	case "port-name":
		return worded(validation.IsValidPortName, 15, "must be lowercase letters and digits with single hyphens between them, and have a letter")
	case "path-segment":
		return worded(content.IsPathSegmentName, 0, `must not be "." or "..", nor contain "/" or "%"`)
	case "label-value":
		return worded(content.IsLabelValue, 63, `must be letters, digits, "-", "_" and ".", and start and end with a letter or digit`)
	case "label-key":
		return labelKey
	case "annotation-key":
		return func(text string) string { return labelKey(strings.ToLower(text)) }
	case "data-key":
		return worded(validation.IsConfigMapKey, 253, `must be letters, digits, "-", "_" and ".", and not start with ".."`)
	case "env-name":
		return worded(validation.IsRelaxedEnvVarName, 0, `must be printable ASCII without "="`)
	case "header-name":
		return worded(validation.IsHTTPHeaderName, 0, `must be letters, digits and "-"`)
	case "percent":
		return worded(validation.IsValidPercent, 0, "must be an unquoted integer or a percentage")
	case "host":
		return host
	case "resource-name":
		return resourceName
	case "webhook-name":
		return webhookName
	case "schedule":
		return schedule
	case "ip":
		return ipAddress
	case "cluster-ip":
		return clusterIP
	case "cidr":
		return cidr
	case "relative-path":
		return relativePath
	case "absolute-path":
		return func(text string) string { return unless(strings.HasPrefix(text, "/"), `must start with "/"`) }
	}
	return nil
}

// worded puts one of Kubernetes' validators into plain words. A maxLength of 0 is none.
func worded(faults func(string) []string, maxLength int, reason string) textCheck {
	return func(text string) string {
		switch {
		case len(faults(text)) == 0:
			return ""
		case text == "":
			return notEmpty
		case maxLength > 0 && len(text) > maxLength:
			return fmt.Sprintf("must have at most %d characters", maxLength)
		}
		return reason
	}
}

func labelKey(text string) string {
	switch name := text[strings.LastIndexByte(text, '/')+1:]; {
	case len(content.IsLabelKey(text)) == 0:
		return ""
	case len(name) > 63:
		return "must have at most 63 characters after its prefix"
	}
	return `must be a name of letters, digits, "-", "_" and ".", after an optional DNS name and "/"`
}

func host(text string) string {
	return unless(len(validation.IsDNS1123Subdomain(strings.TrimPrefix(text, "*."))) == 0, `must be a lowercase DNS name, which may start with "*."`)
}

func resourceName(text string) string {
	standard := text == "cpu" || text == "memory" || text == "ephemeral-storage" || strings.HasPrefix(text, "hugepages-")
	return unless(standard || strings.Contains(text, "/"), "must be cpu, memory, ephemeral-storage, a size of hugepages or a name with a domain")
}

func webhookName(text string) string {
	return unless(strings.Count(text, ".") >= 2 && len(validation.IsDNS1123Subdomain(text)) == 0, "must be a lowercase DNS name of three parts or more")
}

// schedule only counts the fields.
func schedule(text string) string {
	fields := strings.Fields(text)
	if len(fields) > 0 && strings.Contains(fields[0], "TZ=") {
		fields = fields[1:]
	}
	return unless(len(fields) == 5 || len(fields) > 0 && fields[0][0] == '@', "must be five fields of cron, or a name such as @daily")
}

func ipAddress(text string) string {
	return unless(netutils.ParseIPSloppy(text) != nil, "must be an IP address")
}

func clusterIP(text string) string {
	return unless(text == "None" || ipAddress(text) == "", "must be None or an IP address")
}

func cidr(text string) string {
	_, _, err := netutils.ParseCIDRSloppy(strings.TrimSpace(text))
	return unless(err == nil, "must be an address range such as 10.0.0.0/8")
}

func relativePath(text string) string {
	return unless(!strings.HasPrefix(text, "/") && !strings.Contains("/"+text+"/", "/../"), `must be a relative path without ".."`)
}

func unless(ok bool, reason string) string {
	if ok {
		return ""
	}
	return reason
}
