package webhooks

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// These tests only parse and compare addresses: nothing is dialled.

func TestOnlyAddressesOnTheOpenInternetArePublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		false: `0.0.0.0 0.1.2.3 127.0.0.1 127.255.255.254 10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 169.254.169.254
			100.64.0.1 100.127.255.255 168.63.129.16 192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
			:: ::1 fe80::1 fe80::1%eth0 fc00::1 fd00:ec2::254 fec0::1 ff02::1 2001:db8::1
			::ffff:127.0.0.1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1`,
		true: `1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255
			2606:4700::1111 2001:4860::8888 ::ffff:1.1.1.1 64:ff9b::1.1.1.1`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			assert.Equal(t, want, isPublic(netip.MustParseAddr(address)), address)
		}
	}
}

func TestTheRuleRefusesWhatItCannotRead(t *testing.T) {
	assert.NoError(t, refusePrivate("tcp4", "1.1.1.1:443", nil))
	for _, address := range []string{"[::1]:443", "shop.example:443", ""} {
		assert.ErrorIs(t, refusePrivate("tcp", address, nil), errPrivateAddress, address)
	}
}

func TestAReceiverNeedsAWholeWebAddress(t *testing.T) {
	for _, address := range []string{"https://shop.example/hooks?a=1", "HTTP://shop.example:8080", "https://kim:secret@shop.example", "https://商店.example/钩"} {
		assert.Nil(t, checkURL(address), address)
	}
	for _, address := range []string{
		"", "shop.example/hooks", "/hooks", "https://", "https://:443", "ftp://shop.example", "https:shop.example",
		"https://shop.example/a b", "https://shop.example/\r\nX: 1", "https://shop.example/\x00", "https://shop.example:0",
		"https://shop.example:65536", "https://shop.example/" + strings.Repeat("a", 2000),
	} {
		if problem := checkURL(address); assert.NotNil(t, problem, address) {
			assert.Equal(t, []string{"url"}, problem.Field)
		}
	}
}

func TestAPasswordIsHiddenAndSurvivesAnEdit(t *testing.T) {
	for stored, shown := range map[string]string{
		"https://商店.example/钩":              "https://商店.example/钩",
		"https://kim:p%40ss@shop.example/a": "https://kim:xxxxx@shop.example/a",
		"https://token@shop.example/a":      "https://xxxxx@shop.example/a",
		"https://token:@shop.example/a":     "https://xxxxx@shop.example/a",
	} {
		assert.Equal(t, shown, DisplayURL(stored))
		for edited, want := range map[string]string{
			shown: stored, shown + "/b": stored + "/b",
			"https://kim:new@shop.example/a": "https://kim:new@shop.example/a",
			"https://shop.example/a":         "https://shop.example/a",
		} {
			got, problem := restorePassword(edited, stored)
			assert.Nil(t, problem)
			assert.Equal(t, want, got)
		}
	}
	_, problem := restorePassword("https://kim:xxxxx@other.example/a", "https://kim:secret@shop.example/a")
	assert.NotNil(t, problem)
}
