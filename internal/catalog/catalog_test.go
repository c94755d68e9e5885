package catalog_test
import ("testing";"time";"github.com/stretchr/testify/require";"doorbuster/internal/catalog";"doorbuster/internal/database";"doorbuster/internal/database/dbtest";"doorbuster/internal/domain")
func TestSmoke(t *testing.T){ dbtest.Each(t, func(t *testing.T, db *database.DB){
 s:=catalog.New(catalog.Config{DB:db,Clock:time.Now})
 v:=&domain.VoucherInput{Title:"a",Price:domain.Money{Amount:"1",Currency:"USD"},Stock:3,PerBuyerLimit:1,HoldSeconds:4,CodeSource:domain.Generated}
 c,err:=s.CreateCampaign(t.Context(),domain.System(),domain.CampaignInput{Name:"x",StartsAt:time.Now(),EndsAt:time.Now().Add(time.Hour),TimeZone:"UTC",Allocation:domain.FirstCome,Vouchers:[]*domain.VoucherInput{v,v}})
 require.NoError(t,err)
 _,err=s.Publish(t.Context(),domain.System(),c.ID)
 require.NoError(t,err)
 t.Log(db.Voucher.Query().AllX(t.Context()))
})}
