package store

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/model"
)

// scribble gives every field a value other than zero, so that a field which the format forgets is noticed.
func scribble(t *testing.T, v reflect.Value, random *rand.Rand) {
	t.Helper()
	switch {
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			scribble(t, field, random)
		}
	case v.Kind() == reflect.Slice:
		n := 1 + random.IntN(3)
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		fallthrough
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			scribble(t, v.Index(i), random)
		}
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(random.Uint64())>>(random.IntN(2)*60) | 1) // large, or of one byte
	case v.CanUint():
		v.SetUint(random.Uint64()>>(random.IntN(2)*60) | 1)
	case v.CanFloat():
		v.SetFloat(random.NormFloat64())
	default:
		t.Fatalf("sheets have no form for a %s", v.Type())
	}
}

func TestSheetsSurviveStorage(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for kind := range model.MatchRuling + 1 {
		got := kind.Blank() // reused, as it is for cards
		for range 20 {
			want := kind.Blank()
			scribble(t, reflect.ValueOf(want).Elem(), random)
			body := encodeSheet(nil, want)
			if err := decodeSheet(body[:random.IntN(len(body))], kind.Blank()); err == nil {
				t.Fatalf("a %T that was cut short was read", want)
			}
			if err := decodeSheet(body, got); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatal(diff)
			}
		}
		if key := kind.Of(model.PairKey(1<<28-1, 1<<28-2).ID); sheetKey(Shelf(1).rowID(key)) != key {
			t.Errorf("%+v does not survive as a row id", key)
		}
	}
}
