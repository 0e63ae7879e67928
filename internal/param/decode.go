package param

import (
	"reflect"
	"strings"
	"unicode"
)

// Object is parameters as a JSON decoder gives them: numbers are float64, and lists []any.
type Object = map[string]any

// Decode reads an object into a struct, by its json tags, and refuses nothing. A string is trimmed, and
// a value of another type than its field's leaves the field zero. A pointer to a struct is set for an
// object, a slice for a list, and any other pointer whenever its name is given, even as null.
func Decode[P any](object Object) (params P) {
	decode(object, reflect.ValueOf(&params).Elem())
	return params
}

// reader is a type of this package, which has its own reading of a value.
type reader interface{ read(value any) }

func decode(value any, into reflect.Value) {
	if own, has := into.Addr().Interface().(reader); has {
		own.read(value)
		return
	}
	object, isObject := value.(Object)
	switch into.Kind() {
	case reflect.String:
		text, _ := value.(string)
		into.SetString(Trim(text))
	case reflect.Bool:
		into.SetBool(value == true)
	case reflect.Pointer:
		if target := into.Type().Elem(); isObject || target.Kind() != reflect.Struct {
			into.Set(reflect.New(target))
			decode(value, into.Elem())
		}
	case reflect.Slice:
		if items, isList := value.([]any); isList {
			into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
			for i, item := range items {
				decode(item, into.Index(i))
			}
		}
	case reflect.Struct:
		decodeFields(object, into)
	default:
		panic("param: no parameter can have the type " + into.Type().String())
	}
}

func decodeFields(object Object, into reflect.Value) {
	for field, target := range into.Fields() {
		switch value, given := object[field.Tag.Get("json")]; {
		case embedded(field):
			decodeFields(object, target)
		case field.Type == reflect.TypeFor[Members]():
			target.SetInt(int64(len(object)))
		case given:
			decode(value, target)
		}
	}
}

// Trim removes what JavaScript does, which includes a byte-order mark and not U+0085.
func Trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) })
}

// Rewrite changes every text that params points to, but for those of a field with the tag secret.
func Rewrite(params any, change func(string) string) { rewrite(reflect.ValueOf(params), change) }

func rewrite(value reflect.Value, change func(string) string) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(change(value.String()))
	case reflect.Pointer:
		rewrite(value.Elem(), change)
	case reflect.Slice:
		for i := range value.Len() {
			rewrite(value.Index(i), change)
		}
	case reflect.Struct:
		for field, inner := range value.Fields() {
			if field.Tag.Get("secret") == "" {
				rewrite(inner, change)
			}
		}
	default:
	}
}

// embedded reports whether a field's own fields stand in its place.
func embedded(field reflect.StructField) bool {
	return field.Anonymous || field.Tag.Get("json") == ",embed"
}
