package funcs

import (
	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func addEffects(r registry) {
	r.model("include", func(c *Call) value.Value { return c.Host.Include(c.Args[0], c.Args[1]) })
	r.model("tpl", func(c *Call) value.Value { return c.Host.Tpl(c.Args[0], c.Args[1]) })
	r.model("fail", func(c *Call) value.Value {
		c.refuse(bdd.True)
		return ""
	})
	r.model("required", func(c *Call) value.Value {
		c.refuse(c.Or(c.Is(c.Args[1], value.Nil), c.Equals(c.Args[1], "")))
		return c.Args[1]
	})

	// Proofs must not count on these answers, but 'helm template' always gives them.
	r.each("lookup getHostByName", func(f *Func) {
		run := f.op.Run
		f.op.Run = func([]any) (any, error) { return run([]any{"", "", "", ""}[:f.Signature.NumIn()]) }
		f.op.Whole, f.op.Traits = true, value.Lookup
		f.model = func(c *Call) value.Value {
			if c.Mode == value.Fixed {
				return c.lift()
			}
			identity := value.Hash(value.ListOf(c.FreezeAll(c.Args)))
			c.LookedUp[identity] = c.Freeze(c.Args[len(c.Args)-1])
			return c.Heap.Thaw(&value.Term{Op: f.op, Args: []value.Value{identity}})
		}
	})

	// None of these is ever run: they use chance or the clock, or are slow on purpose.
	r.each("randAlphaNum randAlpha randAscii randNumeric randBytes randInt uuidv4 shuffle now ago bcrypt htpasswd encryptAES "+
		"genPrivateKey genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey", func(f *Func) {
		f.op.Run, f.op.Traits, f.op.Truthy = nil, value.Unknown|value.Volatile, volatileTruthy
		f.model = func(c *Call) value.Value {
			c.Volatiles++
			c.Host.Observe(Observation{Guard: bdd.True, What: ValueIsDrawn, Detail: f.Name})
			t := c.Draw(f.op, c.FreezeAll(c.Args)...)
			t.At = c.At
			return t
		}
	})
	// These fall back on the clock, or read the machine's time zone.
	r.each("derivePassword date dateInZone date_in_zone htmlDate htmlDateInZone toDate durationRound", func(f *Func) {
		f.op.Run, f.op.Traits, f.fallible = nil, value.Unknown, false
	})
}

func volatileTruthy(s *value.Space, t *value.Term) (bdd.Guard, bool) {
	switch t.Op.Name {
	case "randInt":
		return bdd.False, false
	case "randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes", "shuffle", "encryptAES":
		return s.Truthy(t.Args[len(t.Args)-1]), true
	}
	return bdd.True, true
}

func (c *Call) refuse(g bdd.Guard) {
	message, _ := c.Freeze(c.Args[0]).(string)
	c.Host.Fault(Fault{Guard: g, Class: Refusal, Message: message})
}
