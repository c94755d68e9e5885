const __vite__mapDeps=(i,m=__vite__mapDeps,d=(m.f||(m.f=["assets/SignInForm-CzP_IPB3.js","assets/preload-helper-B_gzm0qn.js"])))=>i.map(i=>d[i]);
import{S as e,_ as t,c as n,d as r,f as i,h as a,i as o,l as s,m as c,s as l,t as u,u as d}from"./preload-helper-B_gzm0qn.js";import{n as f,r as p,t as m}from"./PreferenceButtons-BBOIMBU3.js";import{n as h,t as g}from"./format-CONsr0qq.js";import{t as _}from"./ticket-BSxZpMXR.js";import{t as v}from"./merchants-CusIFDwN.js";import{r as y}from"./hours-D6WNah19.js";import{t as ee}from"./dist-C_s6_6_w.js";var b=e(t(),1),x=c(),S=6e4,te=2e3,C={AT_ONCE:1,SOON:1.5,STEADY:2,SLOW:5,SLOWER:10,SELDOM:30,RARE:60};function w(e){return e*(.5+Math.random())}function T(e){return w(e*te)}function E(e){return Math.min(e,S)*(1+Math.random()/2)}var ne=15e3,D=class extends Error{code;retryAfterMs;constructor(e,t=0){super(e),this.code=e,this.retryAfterMs=t}};function O(e){return e instanceof D?e.code:`INTERNAL`}function re(e){return e instanceof D?e.retryAfterMs:0}function k(e,t,n,r){return ie(`/graphql`,{method:`POST`,headers:{"Content-Type":`application/json`,...n&&{Authorization:`Bearer ${n}`},...r},body:JSON.stringify({query:e.toString(),variables:t})})}function A(e,t){let n=e.toString().trim().replace(/\s+/g,` `);return ie(`/graphql/public?${new URLSearchParams({query:n,variables:JSON.stringify(t)}).toString()}`,{})}async function ie(e,t){let n=await fetch(e,{...t,signal:AbortSignal.timeout(ne)}).catch(()=>{throw new D(`OFFLINE`)});{let e=n.headers.get(`X-Poll-After-Ms`);Number(e)>0&&(te=Math.min(Number(e),S))}let r=await n.json().catch(()=>null);if(r?.data&&!r.errors?.length)return r.data;let i=r?.errors?.[0]?.extensions,a=n.status===429?`RATE_LIMITED`:r?.errors?`INTERNAL`:`UNAVAILABLE`,o=Number(n.headers.get(`Retry-After`))||0;throw new D(i?.code??a,i?.retryAfterMs??o*1e3)}var ae=`doorbuster.signIn`,oe=6e5;function se(){try{let e=JSON.parse(d(ae)??`{}`);return Date.now()-(e.changedAt??0)<oe?e:{token:e.token}}catch{return{}}}var j=se(),M,ce=new Set;function le(e){j=e;for(let e of ce)e()}function ue(e){s(ae,JSON.stringify({...e,changedAt:Date.now()})),le(e)}function de(e){let t=({key:e})=>{let{token:t}=se();(e===ae||e===null)&&t!==j.token&&le({token:t})};return ce.add(e),addEventListener(`storage`,t),()=>{ce.delete(e),removeEventListener(`storage`,t)}}function et(){return b.useSyncExternalStore(de,()=>j)}function tt(e){ue({...j,...e})}function N(e){tt({formOpen:!0,wish:e})}function nt(){tt({formOpen:!1,wish:void 0})}function rt(e){M=j.wish,ue({token:e})}function it(e){let t=/^[\w-]+\.([\w-]+)\.[\w-]+$/.exec(e)?.[1];if(!t)return null;try{let n=Uint8Array.from(atob(t.replace(/-/g,`+`).replace(/_/g,`/`)),e=>e.charCodeAt(0)),{sub:r}=JSON.parse(new TextDecoder().decode(n));return typeof r==`string`&&r!==``?{id:r,token:e}:null}catch{return null}}function at(e){let t=p(`token`);return t&&n(`token.${e}`,t),l(`token.${e}`)}function ot(e){let[t,n]=b.useState(()=>at(e)),[r,i]=b.useState([]),a=et().token,o=e=>e!==null&&it(e)!==null&&!r.includes(e),s=o(t)?t:a??t;return b.useEffect(()=>{let t=()=>n(at(e));return addEventListener(`hashchange`,t),()=>removeEventListener(`hashchange`,t)},[e]),{buyer:s?it(s):null,byEmail:s===a,refused:s!==null&&!o(s),onRefused:b.useCallback(()=>i(e=>e.includes(s)?e:[...e,s]),[s])}}var P=null,st=Date.now(),ct=new Set;function lt(e,t,n){let r=Date.parse(e)-n,i=Date.parse(e)-t;(P===null||P<r||P>i)&&(P=r),ut()}function F(){return Date.now()+(P??0)}function ut(){st=F(),ct.forEach(e=>e())}function dt(e){let t=()=>{ut(),n=setTimeout(t,1e3-F()%1e3)},n=setTimeout(t);return ct.add(e),()=>{ct.delete(e),clearTimeout(n)}}function en(){return b.useSyncExternalStore(dt,()=>st)}function tn(e,t){let n=Math.max(0,Math.ceil((Date.parse(e)-t)/1e3));return{total:n,days:Math.floor(n/86400),hours:Math.floor(n/3600)%24,minutes:Math.floor(n/60)%60,seconds:n%60}}var I=class extends String{__apiType;value;__meta__;constructor(e,t){super(e),this.value=e,this.__meta__=t}toString(){return this.value}};new I(`
    fragment Stock on Voucher {
  id
  status
  stock
  remaining
  openQueue
  startsAt
  endsAt
  perBuyerLimit
  sharesLimits
  price {
    amount
    currency
  }
}
    `,{fragmentName:`Stock`}),new I(`
    fragment Offer on Voucher {
  ...Stock
  title
  picture {
    url
  }
  description
  validFrom
  validUntil
  merchant {
    name
    address
    phone
  }
  merchantGroup {
    name
  }
  faceValue {
    amount
    currency
  }
  validDays
  hours {
    days
    from
    until
  }
  minimumSpend {
    amount
    currency
  }
  returnWhenLapsed
  buyerMayReturn
}
    fragment Stock on Voucher {
  id
  status
  stock
  remaining
  openQueue
  startsAt
  endsAt
  perBuyerLimit
  sharesLimits
  price {
    amount
    currency
  }
}`,{fragmentName:`Offer`}),new I(`
    fragment SaleCampaign on Campaign {
  id
  seriesId
  name
  description
  status
  startsAt
  endsAt
  allocation
  drawAt
  drawCommitment
  drawSeed
  waitingList
  invitedOnly
  checkoutUrl
  hostedCheckout
  picture {
    url
  }
  timeZone
  vouchers {
    ...Offer
  }
}
    fragment Offer on Voucher {
  ...Stock
  title
  picture {
    url
  }
  description
  validFrom
  validUntil
  merchant {
    name
    address
    phone
  }
  merchantGroup {
    name
  }
  faceValue {
    amount
    currency
  }
  validDays
  hours {
    days
    from
    until
  }
  minimumSpend {
    amount
    currency
  }
  returnWhenLapsed
  buyerMayReturn
}
fragment Stock on Voucher {
  id
  status
  stock
  remaining
  openQueue
  startsAt
  endsAt
  perBuyerLimit
  sharesLimits
  price {
    amount
    currency
  }
}`,{fragmentName:`SaleCampaign`}),new I(`
    fragment MyOrder on Order {
  id
  version
  status
  source
  title
  code
  expiresAt
  redeemedAt
  validFrom
  validUntil
  cancellable
  refundDue
  faceValue {
    amount
    currency
  }
  price {
    amount
    currency
  }
  voucher {
    id
  }
  lapsed
  timeZone
  validDays
  hours {
    days
    from
    until
  }
  minimumSpend {
    amount
    currency
  }
  returnWhenLapsed
  buyerMayReturn
}
    `,{fragmentName:`MyOrder`}),new I(`
    fragment Allowance on Allowance {
  scope
  limit
  remaining
  resetsAt
}
    `,{fragmentName:`Allowance`}),new I(`
    fragment MyEntry on Entry {
  status
  position
  order {
    id
  }
}
    `,{fragmentName:`MyEntry`}),new I(`
    fragment Refusal on UserError {
  code
  retryAfterMs
}
    `,{fragmentName:`Refusal`}),new I(`
    fragment QueueResult on EntryPayload {
  entry {
    ...MyEntry
  }
  userErrors {
    ...Refusal
  }
}
    fragment MyEntry on Entry {
  status
  position
  order {
    id
  }
}
fragment Refusal on UserError {
  code
  retryAfterMs
}`,{fragmentName:`QueueResult`});var nn=new I(`
    query Sale($id: ID!) {
  serverTime
  campaign(id: $id) {
    ...SaleCampaign
  }
}
    fragment SaleCampaign on Campaign {
  id
  seriesId
  name
  description
  status
  startsAt
  endsAt
  allocation
  drawAt
  drawCommitment
  drawSeed
  waitingList
  invitedOnly
  checkoutUrl
  hostedCheckout
  picture {
    url
  }
  timeZone
  vouchers {
    ...Offer
  }
}
fragment Offer on Voucher {
  ...Stock
  title
  picture {
    url
  }
  description
  validFrom
  validUntil
  merchant {
    name
    address
    phone
  }
  merchantGroup {
    name
  }
  faceValue {
    amount
    currency
  }
  validDays
  hours {
    days
    from
    until
  }
  minimumSpend {
    amount
    currency
  }
  returnWhenLapsed
  buyerMayReturn
}
fragment Stock on Voucher {
  id
  status
  stock
  remaining
  openQueue
  startsAt
  endsAt
  perBuyerLimit
  sharesLimits
  price {
    amount
    currency
  }
}`),rn=new I(`
    query CurrentWave($slug: String!) {
  seriesBySlug(slug: $slug) {
    name
    currentCampaign {
      id
    }
  }
}
    `),an=new I(`
    query WaveAfter($id: ID!) {
  campaign(id: $id) {
    series {
      currentCampaign {
        id
        status
      }
    }
  }
}
    `),on=new I(`
    query ServerTime {
  serverTime
}
    `),sn=new I(`
    subscription SaleChanged($campaignId: ID!) {
  saleChanged(campaignId: $campaignId) {
    vouchers {
      ...Stock
    }
  }
}
    fragment Stock on Voucher {
  id
  status
  stock
  remaining
  openQueue
  startsAt
  endsAt
  perBuyerLimit
  sharesLimits
  price {
    amount
    currency
  }
}`),cn=new I(`
    query MyOrders($campaignId: ID!, $after: String, $withEntries: Boolean! = false, $withLimits: Boolean! = false) {
  serverTime
  orders(first: 50, after: $after, filter: {campaignId: $campaignId}) {
    nodes {
      ...MyOrder
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
  campaign(id: $campaignId) @include(if: $withEntries) {
    vouchers {
      id
      myEntry {
        ...MyEntry
      }
    }
  }
  limits: campaign(id: $campaignId) @include(if: $withLimits) {
    vouchers {
      id
      myAllowances {
        ...Allowance
      }
    }
  }
}
    fragment MyOrder on Order {
  id
  version
  status
  source
  title
  code
  expiresAt
  redeemedAt
  validFrom
  validUntil
  cancellable
  refundDue
  faceValue {
    amount
    currency
  }
  price {
    amount
    currency
  }
  voucher {
    id
  }
  lapsed
  timeZone
  validDays
  hours {
    days
    from
    until
  }
  minimumSpend {
    amount
    currency
  }
  returnWhenLapsed
  buyerMayReturn
}
fragment Allowance on Allowance {
  scope
  limit
  remaining
  resetsAt
}
fragment MyEntry on Entry {
  status
  position
  order {
    id
  }
}`),ln=new I(`
    query Home {
  serverTime
  listedSales {
    id
    name
    description
    status
    startsAt
    endsAt
    picture {
      url
    }
  }
}
    `),L=new I(`
    query MyVouchers($after: String) {
  serverTime
  orders(first: 50, after: $after) {
    nodes {
      ...MyOrder
      voucher {
        merchant {
          name
          address
          phone
        }
        merchantGroup {
          name
        }
        campaign {
          id
          name
        }
      }
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment MyOrder on Order {
  id
  version
  status
  source
  title
  code
  expiresAt
  redeemedAt
  validFrom
  validUntil
  cancellable
  refundDue
  faceValue {
    amount
    currency
  }
  price {
    amount
    currency
  }
  voucher {
    id
  }
  lapsed
  timeZone
  validDays
  hours {
    days
    from
    until
  }
  minimumSpend {
    amount
    currency
  }
  returnWhenLapsed
  buyerMayReturn
}`),un=new I(`
    mutation Purchase($voucherId: ID!, $idempotencyKey: String!) {
  purchaseVoucher(voucherId: $voucherId, idempotencyKey: $idempotencyKey) {
    order {
      ...MyOrder
    }
    userErrors {
      ...Refusal
    }
  }
}
    fragment MyOrder on Order {
  id
  version
  status
  source
  title
  code
  expiresAt
  redeemedAt
  validFrom
  validUntil
  cancellable
  refundDue
  faceValue {
    amount
    currency
  }
  price {
    amount
    currency
  }
  voucher {
    id
  }
  lapsed
  timeZone
  validDays
  hours {
    days
    from
    until
  }
  minimumSpend {
    amount
    currency
  }
  returnWhenLapsed
  buyerMayReturn
}
fragment Refusal on UserError {
  code
  retryAfterMs
}`),dn=new I(`
    mutation PurchaseSeveral($voucherId: ID!, $idempotencyKey: String!, $quantity: Int!) {
  purchaseVoucher(
    voucherId: $voucherId
    idempotencyKey: $idempotencyKey
    quantity: $quantity
  ) {
    orders {
      ...MyOrder
    }
    userErrors {
      ...Refusal
    }
  }
}
    fragment MyOrder on Order {
  id
  version
  status
  source
  title
  code
  expiresAt
  redeemedAt
  validFrom
  validUntil
  cancellable
  refundDue
  faceValue {
    amount
    currency
  }
  price {
    amount
    currency
  }
  voucher {
    id
  }
  lapsed
  timeZone
  validDays
  hours {
    days
    from
    until
  }
  minimumSpend {
    amount
    currency
  }
  returnWhenLapsed
  buyerMayReturn
}
fragment Refusal on UserError {
  code
  retryAfterMs
}`),er=new I(`
    mutation CancelOrder($orderId: ID!) {
  cancelOrder(orderId: $orderId) {
    order {
      ...MyOrder
    }
    userErrors {
      ...Refusal
    }
  }
}
    fragment MyOrder on Order {
  id
  version
  status
  source
  title
  code
  expiresAt
  redeemedAt
  validFrom
  validUntil
  cancellable
  refundDue
  faceValue {
    amount
    currency
  }
  price {
    amount
    currency
  }
  voucher {
    id
  }
  lapsed
  timeZone
  validDays
  hours {
    days
    from
    until
  }
  minimumSpend {
    amount
    currency
  }
  returnWhenLapsed
  buyerMayReturn
}
fragment Refusal on UserError {
  code
  retryAfterMs
}`),tr=new I(`
    mutation JoinQueue($voucherId: ID!) {
  result: joinQueue(voucherId: $voucherId) {
    ...QueueResult
  }
}
    fragment MyEntry on Entry {
  status
  position
  order {
    id
  }
}
fragment QueueResult on EntryPayload {
  entry {
    ...MyEntry
  }
  userErrors {
    ...Refusal
  }
}
fragment Refusal on UserError {
  code
  retryAfterMs
}`),nr=new I(`
    mutation LeaveQueue($voucherId: ID!) {
  result: leaveQueue(voucherId: $voucherId) {
    ...QueueResult
  }
}
    fragment MyEntry on Entry {
  status
  position
  order {
    id
  }
}
fragment QueueResult on EntryPayload {
  entry {
    ...MyEntry
  }
  userErrors {
    ...Refusal
  }
}
fragment Refusal on UserError {
  code
  retryAfterMs
}`),rr=new I(`
    query AcceptedAt($id: ID!) {
  voucher(id: $id) {
    merchantGroup {
      merchants {
        name
        address
        phone
      }
    }
  }
}
    `),ir=new I(`
    mutation StartCheckout($orderIds: [ID!]!) {
  startCheckout(orderIds: $orderIds) {
    url
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  retryAfterMs
}`),ar=globalThis.document?.querySelector(`meta[name="storefront"]`)?.content,R=JSON.parse(ar??`{}`),or=o(Object.assign({"./en.json":{"page.title":`Flash sale`,"series.nothingYet":`Nothing is on offer here yet. Please come back later.`,"series.another":`This wave is over, but there is another.`,"series.goToNext":`Go to the next wave`,"page.loading":`Loading the sale…`,"page.notFound":`This sale was not found`,"page.notFoundHelp":`It may not be published yet. Check the link, or ask the shop.`,"page.noSale":`This link does not name a sale`,"page.noSaleHelp":`It may have been cut short. Open the whole link that the shop gave you.`,"page.busy":`It is very busy. This page keeps trying by itself, so there is no need to reload.`,"page.failed":`The sale could not be loaded`,"page.failedHelp":`Check your connection.`,"page.retrying":`This page keeps trying by itself.`,"page.stale":`The connection is down, so the stock shown may be out of date. Reconnecting…`,"page.retry":`Try again`,"page.buyer":`Signed in as {{id}}`,"page.language":`Language`,"page.dark":`Dark theme`,"page.invitedOnly":`By invitation`,"page.signedOut":`To take part, sign in at the shop and follow its link to this sale.`,"phase.draft":`Draft preview`,"phase.upcoming":`Coming soon`,"phase.entering":`Draw open`,"phase.drawing":`Drawing now`,"phase.selling":`Sale is on`,"phase.paused":`Paused`,"phase.ended":`Ended`,"countdown.opens":`Opens in`,"countdown.draw":`Draw in`,"countdown.ends":`Ends in`,"countdown.days":`days`,"countdown.hours":`hours`,"countdown.minutes":`min`,"countdown.seconds":`sec`,"offers.title":`In this sale`,"offers.live":`Live stock`,"offers.none":`This sale has no vouchers yet.`,"offers.allGone":`Everything has gone. A cancelled or unpaid order may free one later.`,"offers.checkAgain":`Check again`,"offers.free":`Free`,"offers.worth":`Worth {{amount}}`,"offers.left":`{{left, number}} of {{stock, number}} left`,"offers.limit":`{{limit, number}} per person`,"valid.from":`Valid from {{time}}`,"valid.until":`Valid until {{time}}`,"valid.untilAtLatest":`Valid until {{time}} at the latest`,"valid.days_one":`Valid only on the day you get it`,"valid.days_other":`Valid for {{count}} days, counting the day you get it`,"valid.daysFromPayment_one":`Valid only on the day you pay`,"valid.daysFromPayment_other":`Valid for {{count}} days, counting the day you pay`,"valid.hours":`Can be used {{hours}}`,"valid.hoursInZone":`Can be used {{hours}} ({{zone}} time)`,"valid.minimumSpend":`On a bill of {{amount}} or more`,"valid.refundedWhenLapsed":`Refunded if you do not use it in time`,"valid.returnedWhenLapsed":`Taken back if you do not use it in time`,"valid.mayReturn":`You can return it for a refund while it is valid and unused`,"step.buy":`Buy now`,"step.claim":`Claim for free`,"step.enterDraw":`Enter the draw`,"step.joinList":`Join the waiting list`,"step.atLimit":`You have reached the limit`,"step.showWin":`Show my voucher`,"step.soldOut":`Sold out`,"step.draft":`Not published`,"step.upcoming":`Not open yet`,"step.drawing":`Drawing the winners…`,"step.paused":`Paused for now`,"step.ended":`The sale is over`,"action.working":`One moment…`,"action.crowded":`It is very busy. We keep trying for you, and nothing is done twice.`,"action.offline":`The connection dropped. We keep trying for you, and nothing is done twice.`,"queue.entered":`You are in the draw. The result will appear here.`,"queue.position":`You are number {{position, number}} in line. If a voucher comes free for you, it will appear here.`,"queue.positionAfterDraw":`The draw is over. You are number {{position, number}} in line. If a voucher comes free for you, it will appear here.`,"queue.closed":`Your place in line closed without a voucher.`,"mine.title":`Your vouchers`,"mine.failed":`Your vouchers could not be brought up to date.`,"mine.announceWin":`You got {{title}}.`,"order.PENDING":`Awaiting payment`,"order.CONFIRMED":`Ready to use`,"order.REDEEMED":`Used`,"order.CANCELLED":`Cancelled`,"order.EXPIRED":`Expired`,"order.NOT_YET_VALID":`Not valid yet`,"order.LAPSED":`No longer valid`,"order.UNKNOWN":`Not up to date`,"order.from.DRAW":`You won the draw!`,"order.from.WAITING_LIST":`Your turn came: this one is yours.`,"order.id":`Order {{id}}`,"order.usedAt":`Used on {{time}}`,"order.expiredHelp":`It was not paid in time, so it went back on sale.`,"order.lapsedHelp":`It was not used in time, so it was taken back.`,"order.refundDue":`The shop owes you a refund for this order.`,"order.qr":`QR code of your voucher`,"order.showAtTill":`Show this at the till.`,"order.showLater":`Show this at the till once it is valid.`,"order.unknownPayment":`Your link has expired, so this page cannot tell whether you have paid. Open the sale from the shop again before you pay.`,"order.unknownUse":`Your link has expired, so this page cannot tell whether the code has been used or cancelled since.`,"pay.timeLeft":`Time left to pay`,"pay.by":`Pay by {{time}}`,"pay.timeUp":`The time to pay is up.`,"pay.now":`Pay {{amount}}`,"pay.waiting":`Waiting for your turn to pay. Keep this page open: it goes on by itself, and your voucher is held for up to 15 minutes longer.`,"pay.onItsWay":`Your payment is on its way. There is no need to pay again.`,"pay.refused":`This order cannot be paid here at the moment. Please ask the shop.`,"pay.help":`Your code appears here once the payment arrives.`,"pay.atShop":`Pay {{amount}} at the shop, quoting the order number. Your code then appears here.`,"pay.all":`Pay {{amount}} for {{orders, number}} vouchers`,"pay.withOthers":`The Pay button of order {{id}} pays for this one too.`,"cancel.ask":`Cancel this order`,"cancel.keep":`Keep this order`,"cancel.warning":`The voucher goes back on sale, and someone else may take it.`,"cancel.confirm":`Yes, cancel it`,"return.ask":`Return for a refund`,"return.keep":`Keep this voucher`,"return.warning":`Your code stops working, and the shop refunds what you paid. Someone else may take the voucher.`,"return.confirm":`Yes, return it`,"leaveDraw.ask":`Leave the draw`,"leaveDraw.keep":`Stay in the draw`,"leaveDraw.warning":`You will not be in the draw, unless you enter again before it is made.`,"leaveDraw.confirm":`Yes, leave the draw`,"leaveList.ask":`Give up my place`,"leaveList.keep":`Keep my place`,"leaveList.warning":`You cannot get this place back. If you can join again, you start at the end of the line.`,"leaveList.confirm":`Yes, give it up`,"draw.title":`How the draw is kept fair`,"draw.how":`Entering early gives no advantage. A secret seed, fixed when the sale was published, ranks all entries, lowest first. It is shown after the draw, so that anyone can check it against the commitment.`,"draw.commitment":`Commitment (SHA-256 of the seed)`,"draw.seed":`Seed`,"draw.seedHidden":`Secret until the draw is over.`,"draw.ranking":`Ranking`,"shop.terms":`Terms`,"shop.privacy":`Privacy`,"home.title":`Flash sales`,"home.lede":`Vouchers in limited numbers, for a limited time.`,"home.on":`On now`,"home.coming":`Coming up`,"home.until":`Until {{time}}`,"home.opens":`Opens {{time}}`,"home.view":`See the vouchers`,"home.none":`No sale is on or planned just now. Come back soon.`,"home.failed":`The sales could not be loaded. This page keeps trying by itself.`,"wallet.title":`My vouchers`,"wallet.signIn":`Sign in to see your vouchers.`,"wallet.openFromShop":`To see your vouchers, sign in at the shop and follow its link to this page.`,"wallet.none":`You have no vouchers yet.`,"wallet.failed":`Your vouchers could not be loaded. Check your connection.`,"wallet.savedCopy":`This is the copy saved on {{time}}. You can still show these codes.`,"wallet.forget":`Remove from this device`,"wallet.worksOffline":`Saved on this device. This page opens even with no signal.`,"wallet.keepOpen":`This browser cannot open the page with no signal. Keep it open, or take a screenshot.`,"wallet.goPay":`Go to payment`,"refusal.NOT_FOUND":`This is no longer available.`,"refusal.NOT_STARTED":`The sale has not opened yet.`,"refusal.ENDED":`Sorry, the sale is over.`,"refusal.PAUSED":`The shop has paused the sale. Try again when it goes on.`,"refusal.NOT_INVITED":`This sale is for invited buyers, and your account is not on the list.`,"refusal.LIMIT_REACHED":`You already have as many as one person may.`,"refusal.DRAW_ONLY":`This voucher goes by a draw. Enter the draw for a chance to get it.`,"refusal.SOLD_OUT":`Sorry, the last one has just gone.`,"refusal.IN_PROGRESS":`An earlier request of yours is still running. It is safe to try again.`,"refusal.BUSY":`It is too busy right now. It is safe to try again.`,"refusal.RATE_LIMITED":`That was too many requests. Wait a moment, then try again.`,"refusal.UNAVAILABLE":`The shop did not answer. It is safe to try again: nothing is done twice.`,"refusal.OFFLINE":`The shop could not be reached. Check your connection and try again: nothing is done twice.`,"refusal.INVALID_STATE":`That is no longer possible: things have changed in the meantime.`,"refusal.ALREADY_REDEEMED":`This voucher has already been used.`,"refusal.FORBIDDEN":`Your link does not allow this. Open the sale from the shop again.`,"refusal.UNAUTHENTICATED":`Your link has expired or is not valid. Open the sale from the shop again; your vouchers are safe.`,"refusal.INTERNAL":`Something went wrong. It is safe to try again.`,"refusal.TOO_FEW_LEFT":`There are no longer that many left, so nothing was bought.`,"limit.VOUCHER":`Each person may have {{limit, number}} of this voucher.`,"limit.CAMPAIGN":`Each person may have {{limit, number}} in this sale.`,"limit.SERIES_DAY":`Each person may have {{limit, number}} a day.`,"limit.SERIES":`Each person may have {{limit, number}} in this whole series of sales.`,"limit.left":`You have {{remaining, number}} left.`,"limit.used":`You have none left.`,"limit.resets":`It starts again on {{time}}.`,"quantity.label":`Quantity`,"quantity.fewer":`One fewer`,"quantity.more":`One more`,"refusal.BLOCKED":`The shop has blocked your account from its sales. Vouchers that you already have are still good. Contact the shop if this seems wrong.`,"where.title":`Where to use it: {{group}}`,"where.search":`Search by name or address`,"where.count":`Places found: {{total}}`,"where.some":`The first {{shown}} of {{total}} places. Search to find others.`,"where.loading":`Loading…`,"where.retry":`The list did not load. Try again`,"order.from.GRANT":`This one is a gift from the shop.`},"./signin/en.json":{"signIn.title":`Sign in`,"signIn.signOut":`Sign out`,"signIn.close":`Close`,"signIn.withEmail":`Sign in by e-mail`,"signIn.prompt":`To take part, you need only an e-mail address.`,"signIn.promptEarly":`Sign in now, so that you are ready when the sale opens.`,"signIn.ended":`Your sign-in has ended. Sign in again; your vouchers are safe.`,"signIn.reload":`Reload to sign in`,"signIn.addressHelp":`We mail you a six-digit code. There is no password.`,"signIn.address":`E-mail address`,"signIn.sendCode":`Send me a code`,"signIn.proving":`Checking your browser…`,"signIn.proofFailed":`Your browser could not be checked. Try again.`,"signIn.needsHttps":`Your browser must be checked, which needs this page's https address. Please tell the shop.`,"signIn.offline":`The shop could not be reached. Check your connection and try again.`,"signIn.checkMail":`Check your mail`,"signIn.codeHelp":`We sent a code to {{email}}. It works for ten minutes. If it is slow, look in your spam folder.`,"signIn.code":`Six-digit code`,"signIn.confirm":`Continue`,"signIn.resend":`Send it again`,"signIn.resendIn":`Send again in {{seconds}} s`,"signIn.startAgain":`New code or address`},"./signin/zh.json":{"signIn.title":`登录`,"signIn.signOut":`退出`,"signIn.close":`关闭`,"signIn.withEmail":`邮箱登录`,"signIn.prompt":`只需一个邮箱即可参与。`,"signIn.promptEarly":`请提前登录，开售时即可直接抢购。`,"signIn.ended":`登录已失效，请重新登录；您的优惠券不受影响。`,"signIn.reload":`刷新后登录`,"signIn.addressHelp":`我们会向您的邮箱发送六位验证码，无需密码。`,"signIn.address":`邮箱地址`,"signIn.sendCode":`获取验证码`,"signIn.proving":`正在验证您的浏览器…`,"signIn.proofFailed":`浏览器验证未能完成，请重试。`,"signIn.needsHttps":`需要验证您的浏览器，但本页未使用 https，请告知商家。`,"signIn.offline":`无法连接到商家，请检查网络后重试。`,"signIn.checkMail":`请查收邮件`,"signIn.codeHelp":`验证码已发送至 {{email}}，十分钟内有效。如未收到，请查看垃圾邮件。`,"signIn.code":`六位验证码`,"signIn.confirm":`继续`,"signIn.resend":`重新发送`,"signIn.resendIn":`{{seconds}} 秒后可重新发送`,"signIn.startAgain":`换邮箱或重新获取`},"./zh.json":{"page.title":`限时抢购`,"series.nothingYet":`这里暂时还没有活动，请稍后再来。`,"series.another":`这一轮已结束，还有下一轮。`,"series.goToNext":`前往下一轮`,"page.loading":`正在加载活动…`,"page.notFound":`找不到这个活动`,"page.notFoundHelp":`活动可能尚未发布。请检查链接，或联系商家。`,"page.noSale":`此链接没有指明活动`,"page.noSaleHelp":`链接可能不完整。请打开商家提供的完整链接。`,"page.busy":`当前人数较多，页面会自动重试，无需刷新。`,"page.failed":`活动加载失败`,"page.failedHelp":`请检查网络连接。`,"page.retrying":`页面会自动重试。`,"page.stale":`连接已断开，显示的库存可能不是最新的。正在重新连接…`,"page.retry":`重试`,"page.buyer":`当前用户：{{id}}`,"page.language":`语言`,"page.dark":`深色主题`,"page.invitedOnly":`仅限受邀用户`,"page.signedOut":`如需参与，请先登录商家，再通过商家提供的链接打开本页。`,"phase.draft":`草稿预览`,"phase.upcoming":`即将开始`,"phase.entering":`抽签报名中`,"phase.drawing":`正在抽签`,"phase.selling":`活动进行中`,"phase.paused":`已暂停`,"phase.ended":`已结束`,"countdown.opens":`距开始`,"countdown.draw":`距抽签`,"countdown.ends":`距结束`,"countdown.days":`天`,"countdown.hours":`时`,"countdown.minutes":`分`,"countdown.seconds":`秒`,"offers.title":`本场优惠券`,"offers.live":`实时库存`,"offers.none":`本活动暂无优惠券。`,"offers.allGone":`已全部抢光。如有订单取消或未按时支付，可能会再有余量。`,"offers.checkAgain":`再看看`,"offers.free":`免费`,"offers.worth":`面值 {{amount}}`,"offers.left":`剩余 {{left, number}} / {{stock, number}}`,"offers.limit":`每人限 {{limit, number}} 张`,"valid.from":`生效时间：{{time}}`,"valid.until":`有效期至：{{time}}`,"valid.untilAtLatest":`最晚有效至 {{time}}`,"valid.days_other":`领取后 {{count}} 天内有效（含当天）`,"valid.daysFromPayment_other":`付款后 {{count}} 天内有效（含当天）`,"valid.hours":`可用时段：{{hours}}`,"valid.hoursInZone":`可用时段：{{hours}}（{{zone}} 时间）`,"valid.minimumSpend":`消费满 {{amount}} 可用`,"valid.refundedWhenLapsed":`过期未使用可获退款`,"valid.returnedWhenLapsed":`过期未使用将被收回`,"valid.mayReturn":`有效期内未使用可随时退`,"step.buy":`立即抢购`,"step.claim":`免费领取`,"step.enterDraw":`参加抽签`,"step.joinList":`加入候补`,"step.atLimit":`已达限购数量`,"step.showWin":`查看我的优惠券`,"step.soldOut":`已抢光`,"step.draft":`尚未发布`,"step.upcoming":`尚未开始`,"step.drawing":`正在抽签…`,"step.paused":`暂停中`,"step.ended":`活动已结束`,"action.working":`请稍候…`,"action.crowded":`当前人数较多，正在为您自动重试，不会重复提交。`,"action.offline":`网络连接中断，正在为您自动重试，不会重复提交。`,"queue.entered":`您已参加抽签，结果将显示在这里。`,"queue.position":`您目前排在候补第 {{position, number}} 位。轮到您时，优惠券会显示在这里。`,"queue.positionAfterDraw":`抽签已结束。您目前排在候补第 {{position, number}} 位。轮到您时，优惠券会显示在这里。`,"queue.closed":`候补已结束，您未获得优惠券。`,"mine.title":`我的优惠券`,"mine.failed":`暂时无法更新您的优惠券。`,"mine.announceWin":`您获得了{{title}}。`,"order.PENDING":`待支付`,"order.CONFIRMED":`可使用`,"order.REDEEMED":`已使用`,"order.CANCELLED":`已取消`,"order.EXPIRED":`已超时`,"order.NOT_YET_VALID":`尚未生效`,"order.LAPSED":`已过有效期`,"order.UNKNOWN":`状态待更新`,"order.from.DRAW":`恭喜您中签！`,"order.from.WAITING_LIST":`候补成功，这张券归您了！`,"order.id":`订单号 {{id}}`,"order.usedAt":`使用时间：{{time}}`,"order.expiredHelp":`未在限定时间内支付，优惠券已被释放。`,"order.lapsedHelp":`未在有效期内使用，优惠券已被收回。`,"order.refundDue":`商家将为此订单向您退款。`,"order.qr":`优惠券二维码`,"order.showAtTill":`请在收银台出示此券码。`,"order.showLater":`生效后请在收银台出示此券码。`,"order.unknownPayment":`链接已过期，本页无法确认您是否已支付。请先从商家重新进入，再决定是否支付。`,"order.unknownUse":`链接已过期，本页无法确认此券码之后是否已被使用或取消。`,"pay.timeLeft":`剩余支付时间`,"pay.by":`请在 {{time}} 前支付`,"pay.timeUp":`支付时间已到。`,"pay.now":`支付 {{amount}}`,"pay.waiting":`正在排队等待付款。请保持页面打开，轮到你时会自动跳转，保留时间最多延长 15 分钟。`,"pay.onItsWay":`你的付款正在处理中，无需再次支付。`,"pay.refused":`此订单暂时无法在这里付款，请联系商家。`,"pay.help":`支付到账后，券码将显示在这里。`,"pay.atShop":`请凭订单号向商家支付 {{amount}}，到账后券码将显示在这里。`,"pay.all":`支付 {{amount}}（共 {{orders, number}} 份）`,"pay.withOthers":`订单 {{id}} 的支付按钮会一并支付本订单。`,"cancel.ask":`取消订单`,"cancel.keep":`保留订单`,"cancel.warning":`取消后优惠券将被释放，可能被他人抢走。`,"cancel.confirm":`确认取消`,"return.ask":`退券退款`,"return.keep":`保留优惠券`,"return.warning":`券码将失效，商家会退还已付款项。该券可能被他人购得。`,"return.confirm":`确认退券`,"leaveDraw.ask":`退出抽签`,"leaveDraw.keep":`继续参加抽签`,"leaveDraw.warning":`退出后将不参与抽签，除非您在开奖前重新报名。`,"leaveDraw.confirm":`确认退出抽签`,"leaveList.ask":`退出候补`,"leaveList.keep":`保留候补位置`,"leaveList.warning":`退出后无法恢复当前位置。即使可以再次加入，也将排在队尾。`,"leaveList.confirm":`确认退出候补`,"draw.title":`抽签如何保证公平`,"draw.how":`报名先后不影响结果。活动发布时即已确定一个保密的随机种子，所有报名按它算出的值从小到大排序。抽签后种子公开，任何人都可以用承诺值核对。`,"draw.commitment":`承诺值（种子的 SHA-256）`,"draw.seed":`随机种子`,"draw.seedHidden":`抽签结束后公开。`,"draw.ranking":`排序依据`,"shop.terms":`条款`,"shop.privacy":`隐私声明`,"home.title":`限时抢购`,"home.lede":`限时限量的优惠券。`,"home.on":`正在进行`,"home.coming":`即将开始`,"home.until":`{{time}} 结束`,"home.opens":`{{time}} 开始`,"home.view":`查看优惠券`,"home.none":`目前没有进行中或即将开始的活动，欢迎稍后再来。`,"home.failed":`无法加载活动，本页会自动重试。`,"wallet.title":`我的券包`,"wallet.signIn":`登录后即可查看你的券。`,"wallet.openFromShop":`请先在商家处登录，再通过商家的链接打开本页查看你的券。`,"wallet.none":`你还没有券。`,"wallet.failed":`无法加载你的券，请检查网络。`,"wallet.savedCopy":`这是 {{time}} 保存的副本，券码仍可出示。`,"wallet.forget":`从本设备移除`,"wallet.worksOffline":`已保存到本设备，没有信号也能打开本页。`,"wallet.keepOpen":`此浏览器无法在没有信号时打开本页。请保持页面打开，或截图保存。`,"wallet.goPay":`去付款`,"refusal.NOT_FOUND":`该内容已不存在。`,"refusal.NOT_STARTED":`活动尚未开始。`,"refusal.ENDED":`很抱歉，活动已结束。`,"refusal.PAUSED":`商家已暂停活动，请在恢复后重试。`,"refusal.NOT_INVITED":`本活动仅限受邀用户，您的账号不在名单中。`,"refusal.LIMIT_REACHED":`您已达到每人限购数量。`,"refusal.DRAW_ONLY":`这张券通过抽签发放，请参加抽签。`,"refusal.SOLD_OUT":`很抱歉，刚刚被抢光了。`,"refusal.IN_PROGRESS":`您的上一个请求仍在处理中，可以放心重试。`,"refusal.BUSY":`当前人数过多，可以放心重试。`,"refusal.RATE_LIMITED":`请求过于频繁，请稍后重试。`,"refusal.UNAVAILABLE":`商家暂无响应。可以放心重试，不会重复提交。`,"refusal.OFFLINE":`无法连接商家。请检查网络后重试，不会重复提交。`,"refusal.INVALID_STATE":`状态已发生变化，无法进行此操作。`,"refusal.ALREADY_REDEEMED":`这张券已被使用。`,"refusal.FORBIDDEN":`当前链接无权进行此操作，请从商家重新进入。`,"refusal.UNAUTHENTICATED":`链接已过期或无效，请从商家重新进入。您的优惠券不受影响。`,"refusal.INTERNAL":`出了点问题，可以放心重试。`,"refusal.TOO_FEW_LEFT":`剩余数量已不足，本次未购买。`,"limit.VOUCHER":`该券每人限 {{limit, number}} 份。`,"limit.CAMPAIGN":`本活动每人合计限 {{limit, number}} 份。`,"limit.SERIES_DAY":`每人每日限 {{limit, number}} 份。`,"limit.SERIES":`本系列所有活动每人合计限 {{limit, number}} 份。`,"limit.left":`您还剩 {{remaining, number}} 份额度。`,"limit.used":`您的额度已用完。`,"limit.resets":`额度将于 {{time}} 恢复。`,"quantity.label":`数量`,"quantity.fewer":`减少一份`,"quantity.more":`增加一份`,"refusal.BLOCKED":`商家已限制您的账号参与活动，您已有的券仍然有效。如有疑问，请联系商家。`,"where.title":`适用商户：{{group}}`,"where.search":`按名称或地址搜索`,"where.count":`找到 {{total}} 家`,"where.some":`共 {{total}} 家，仅显示前 {{shown}} 家，可搜索其他商户。`,"where.loading":`加载中…`,"where.retry":`列表加载失败，点此重试`,"order.from.GRANT":`这张券由商家赠送。`}}));function z(){let{t:e}=i();return(t,n)=>e(t,{...n})}function sr(e){let t=`refusal.${e}`;return or.exists(t)?t:`refusal.INTERNAL`}function B({amount:e}){return Number(e)===0}function V(){let{language:e}=i().i18n;return{money:t=>h(t,e),duration:t=>g(t,e),time(t){return new Date(t).toLocaleString(e,{year:`numeric`,month:`short`,day:`numeric`,hour:`numeric`,minute:`2-digit`,timeZoneName:`short`})}}}function cr(e){return document.addEventListener(`visibilitychange`,e),()=>document.removeEventListener(`visibilitychange`,e)}function lr(){return b.useSyncExternalStore(cr,()=>!document.hidden)}function H(e,t){let[n,r]=b.useState(null),i=b.useRef(0),a=lr(),o=b.useCallback(()=>e().then(()=>r({failure:null,retryAfterMs:0}),e=>{i.current=performance.now()+re(e),r({failure:O(e),retryAfterMs:re(e)})}),[e]),s=b.useCallback(async()=>{performance.now()>=i.current&&await o()},[o]);b.useEffect(()=>{if(!a)return;let e=()=>void s();return e(),addEventListener(`online`,e),()=>removeEventListener(`online`,e)},[s,a]);let c=n?.failure?C.STEADY:t;return b.useEffect(()=>{if(!a||!n||c===null)return;let e=setTimeout(()=>void o(),n.retryAfterMs>0?E(n.retryAfterMs):T(c));return()=>clearTimeout(e)},[o,n,c,a]),{failure:n?.failure??null,refresh:s}}var U=`#ffffff`,ur=`#000000`,dr={light:U,dark:`#1c1d21`},ei=5,ti=1.6,ni=e=>[1,3,5].map(t=>parseInt(e.slice(t,t+2),16));function ri(e){let[t=0,n=0,r=0]=ni(e).map(e=>e/255).map(e=>e<=.04045?e/12.92:((e+.055)/1.055)**2.4);return .2126*t+.7152*n+.0722*r}function ii(e,t){let[n,r]=[ri(e)+.05,ri(t)+.05];return Math.max(n,r)/Math.min(n,r)}function ai(e,t,n){let r=ni(t);return`#${ni(e).map((e,t)=>Math.round(e+((r[t]??0)-e)*n)).map(e=>e.toString(16).padStart(2,`0`)).join(``)}`}function oi(e,t){let[n,r]=ii(e,U)>=4.5?[U,ur]:[ur,U],i=ai(dr[t],e,t===`light`?.1:.18),a=e;for(let n=.05;ii(a,i)<ei;n+=.05)a=ai(e,t===`light`?ur:U,Math.min(n,1));return{accent:e,"accent-ink":n,"accent-deep":ai(e,r,.25),"accent-soft":i,"accent-text":a,"accent-edge":ii(e,dr[t])<ti?a:e}}var W=a(),si=`#4338ca`;function G({title:e,account:t,hero:n,children:r}){let i=z(),a=f(),o=[...new Set([e,R.name])].filter(Boolean).join(` · `)||i(`page.title`);b.useEffect(()=>{document.title=o},[o]),b.useLayoutEffect(()=>{for(let[e,t]of Object.entries(oi(R.colour??si,a)))document.documentElement.style.setProperty(`--${e}`,t)},[a]);let s=R.homePage?`a`:`span`;return W.jsxs(W.Fragment,{children:[W.jsxs(`header`,{children:[W.jsxs(`div`,{className:`masthead`,children:[W.jsxs(`div`,{className:`column topbar`,children:[W.jsxs(s,{className:`brand`,href:R.homePage?`/`:void 0,children:[R.logoUrl&&W.jsx(`img`,{src:R.logoUrl,alt:``}),W.jsx(`b`,{children:R.name||i(`page.title`)})]}),W.jsx(m,{languageLabel:i(`page.language`),darkLabel:i(`page.dark`)})]}),W.jsxs(`div`,{className:`column account-bar`,children:[t,R.emailSignIn&&!location.pathname.startsWith(`/vouchers`)&&W.jsxs(`a`,{className:`wallet-link`,href:`/vouchers`,children:[W.jsx(_,{size:16,"aria-hidden":!0}),` `,i(`wallet.title`)]})]})]}),W.jsx(`div`,{className:`hero`,children:W.jsx(`div`,{className:`column`,children:n})})]}),W.jsx(`main`,{className:`column`,children:r}),W.jsx(ci,{})]})}function ci(){let e=z(),{name:t,contactAddress:n,contactPhone:r,contactEmail:i,termsUrl:a,privacyUrl:o}=R;return[t,n,r,i,a,o].some(Boolean)?W.jsx(`footer`,{children:W.jsxs(`div`,{className:`column`,children:[W.jsxs(`address`,{children:[t&&W.jsx(`b`,{children:t}),n&&W.jsx(`p`,{children:n}),r&&W.jsx(li,{number:r}),i&&W.jsx(`a`,{href:`mailto:${encodeURIComponent(i).replace(`%40`,`@`)}`,children:i})]}),W.jsxs(`p`,{className:`legal`,children:[a&&W.jsx(`a`,{href:a,target:`_blank`,rel:`noreferrer`,children:e(`shop.terms`)}),o&&W.jsx(`a`,{href:o,target:`_blank`,rel:`noreferrer`,children:e(`shop.privacy`)})]})]})}):null}function li({number:e}){return/^\+?[\d\s().-]+$/.test(e)?W.jsx(`a`,{href:`tel:${e.replace(/\(0\)|[^\d+]/g,``)}`,children:e}):W.jsx(`p`,{children:e})}function K({title:e,children:t}){return W.jsxs(`div`,{children:[W.jsx(`h1`,{children:e}),t&&W.jsx(`p`,{className:`lede`,children:t})]})}function q({text:e,button:t,onPress:n}){let r=z();return W.jsxs(`div`,{className:`notice`,role:`status`,children:[W.jsx(`p`,{children:e}),W.jsx(`button`,{type:`button`,className:`button quiet`,onClick:()=>void n(),children:t??r(`page.retry`)})]})}function ui({of:{picture:e},lazy:t}){return e&&W.jsx(`img`,{className:`photo`,src:e.url,alt:``,loading:t?`lazy`:void 0})}var di=200,ea=5e3,ta=new Set([`IN_PROGRESS`,`BUSY`,`UNAVAILABLE`,`RATE_LIMITED`,`OFFLINE`]);function na(e){return ta.has(e)}function ra(e){return w(Math.min(di*2**(e-1),ea))}function ia(e){return new Promise(t=>setTimeout(t,e))}async function J(e,t){for(let n=1;;n++)try{return await e()}catch(e){if(!na(O(e))||n===20)throw e;t?.(O(e));let r=re(e);await ia(r>0?E(r):ra(n))}}function Y(e,t){if(e)return e;throw new D(t[0]?.code??`INTERNAL`,t[0]?.retryAfterMs??0)}var aa=`doorbuster.vouchers`;function oa(e){s(aa,JSON.stringify({...e,query:L.toString()}))}function sa(){s(aa,`null`)}var X=class extends String{__apiType;value;__meta__;constructor(e,t){super(e),this.value=e,this.__meta__=t}toString(){return this.value}};new X(`
    fragment CodeAnswer on SignInCodePayload {
  requestId
  challenge
  userErrors {
    code
    message
  }
}
    `,{fragmentName:`CodeAnswer`});var ca=new X(`
    mutation RequestCode($email: String!, $challenge: String) {
  result: requestSignInCode(email: $email, challenge: $challenge) {
    ...CodeAnswer
  }
}
    fragment CodeAnswer on SignInCodePayload {
  requestId
  challenge
  userErrors {
    code
    message
  }
}`),la=new X(`
    mutation ResendCode($requestId: String!) {
  result: resendSignInCode(requestId: $requestId) {
    ...CodeAnswer
  }
}
    fragment CodeAnswer on SignInCodePayload {
  requestId
  challenge
  userErrors {
    code
    message
  }
}`),ua=new X(`
    mutation SignInBuyer($requestId: String!, $code: String!) {
  result: signInBuyer(requestId: $requestId, code: $code) {
    token
    userErrors {
      code
      message
    }
  }
}
    `),da=new X(`
    mutation SignOutBuyer {
  signOutBuyer
}
    `);function eo(){let e=z();return W.jsx(`button`,{type:`button`,className:`link account`,onClick:()=>location.reload(),children:e(`signIn.reload`)})}var to=b.lazy(()=>u(()=>import(`./SignInForm-CzP_IPB3.js`),__vite__mapDeps([0,1])).catch(()=>({default:eo})));function no({session:e}){let t=z(),{formOpen:n}=et(),r=e.refused?null:e.buyer;return(r?!e.byEmail:!R.emailSignIn)?null:W.jsxs(W.Fragment,{children:[W.jsx(`button`,{type:`button`,className:`link account`,onClick:e=>{e.detail>1||(r?function(e){sa(),function(e){j.token===e&&ue({})}(e),J(()=>k(da,{},e)).catch(()=>void 0)}(r.token):N())},children:t(r?`signIn.signOut`:`signIn.title`)}),!r&&n&&W.jsx(b.Suspense,{children:W.jsx(to,{})})]})}function ro({early:e}){let t=z();return W.jsxs(`div`,{className:`notice`,children:[W.jsx(`p`,{children:t(e?`signIn.promptEarly`:`signIn.prompt`)}),W.jsx(`button`,{type:`button`,className:`button`,onClick:()=>N(),children:t(`signIn.withEmail`)})]})}function io({session:e}){let t=z(),n=e.refused?null:e.buyer;return W.jsxs(W.Fragment,{children:[n&&W.jsx(`span`,{className:`who`,children:t(`page.buyer`,{id:n.id})}),W.jsx(no,{session:e})]})}function ao(){let e=z(),t=ot(``),n=en(),[r,i]=b.useState(),{failure:a,refresh:o}=H(b.useCallback(async()=>{let e=await A(ln,{});lt(e.serverTime,-1/0,Date.now()),i(e.listedSales)},[]),C.RARE),s=r?.filter(({endsAt:e})=>n<Date.parse(e)),c=({startsAt:e})=>n>=Date.parse(e);return W.jsxs(G,{account:W.jsx(io,{session:t}),hero:W.jsx(K,{title:R.name||e(`home.title`),children:e(`home.lede`)}),children:[!r&&a&&W.jsx(q,{text:e(`home.failed`),onPress:o}),!r&&!a&&W.jsx(`div`,{className:`card skeleton`,"aria-busy":!0}),s?.length===0&&W.jsx(`p`,{className:`card empty`,children:e(`home.none`)}),W.jsx(oo,{when:`on`,sales:s?.filter(c)??[]}),W.jsx(oo,{when:`coming`,sales:s?.filter(e=>!c(e))??[]})]})}function oo({when:e,sales:t}){let n=z(),r=V();return t.length===0?null:W.jsxs(`section`,{"aria-labelledby":e,children:[W.jsx(`h2`,{id:e,children:n(`home.${e}`)}),W.jsx(`div`,{className:`cards`,children:t.map(t=>W.jsxs(`a`,{className:`card listed`,href:`/sale/${t.id}`,children:[W.jsx(ui,{of:t,lazy:!0}),W.jsxs(`div`,{className:`card-top`,children:[W.jsxs(`p`,{className:`eyebrow`,children:[t.status===`PAUSED`&&`${n(`phase.paused`)} · `,e===`on`?n(`home.until`,{time:r.time(t.endsAt)}):n(`home.opens`,{time:r.time(t.startsAt)})]}),W.jsx(`h3`,{children:t.name}),t.description&&W.jsx(`p`,{className:`description`,children:t.description}),W.jsx(`span`,{className:e===`on`?`button`:`button quiet`,children:n(`home.view`)})]})]},t.id))})]})}var so=b.createContext(null);function Z(){let e=b.use(so);if(!e)throw Error(`useShop is used outside <Shop>`);return e}function co({status:e,validFrom:t,validUntil:n},r,i=!0){return e===`PENDING`&&!i?`UNKNOWN`:e===`CONFIRMED`?n&&r>=Date.parse(n)?`LAPSED`:t&&r<Date.parse(t)?`NOT_YET_VALID`:i?`CONFIRMED`:`UNKNOWN`:e}function Q(e,t){return[`PENDING`,`CONFIRMED`,`NOT_YET_VALID`].includes(co(e,t))}function lo({status:e}){return e===`CANCELLED`||e===`EXPIRED`}function uo(e,t){return(e.source===`DRAW`||e.source===`WAITING_LIST`)&&Q(e,t)}function $(e){return e.vouchers[0]??e}function es(e,t){let{status:n}=e.vouchers.find(e=>!ts(e))??e.vouchers[0]??e,{startsAt:r,endsAt:i}=$(e);return n===`DRAFT`?`draft`:n===`ENDED`||t>=Date.parse(i)?`ended`:n===`PAUSED`?`paused`:t<Date.parse(r)?`upcoming`:!e.drawAt||e.drawSeed?`selling`:e.vouchers.length>0&&e.vouchers.every(ns)||t>=Date.parse(e.drawAt)?`drawing`:`entering`}function ts({status:e}){return e===`ENDED`}function ns({status:e,openQueue:t}){return e!==`SCHEDULED`&&t!==`DRAW`}function rs(e){return e.status===`SOLD_OUT`||e.remaining===0}function is({vouchers:e},t){return t===`selling`&&e.length>0&&e.every(e=>rs(e)||ts(e))}function as(e,t,n,r,i){return ts(n)?`ended`:t===`ended`||t===`drawing`?t:i?.status===`WAITING`?i.position===null?`leaveDraw`:`leaveList`:t===`entering`?r>0?`enterDraw`:`atLimit`:t===`selling`?r===0?`atLimit`:rs(n)?e.waitingList||n.openQueue===`WAITING_LIST`?`joinList`:`soldOut`:`buy`:t}var os=50,ss=6e5,cs=40,ls=300;async function us(e){let t=Date.now(),n=await e();return lt(n.serverTime,t,Date.now()),n}async function ds(e,t,n,r){let i=await us(()=>k(cn,{campaignId:e,withEntries:t,withLimits:n},r)),a=Object.fromEntries(i.campaign?.vouchers.map(e=>[e.id,e.myEntry])??[]),o=Object.fromEntries(i.limits?.vouchers.map(e=>[e.id,e.myAllowances])??[]),s=[...i.orders.nodes];for(let t=1;i.orders.pageInfo.hasNextPage&&t<cs;t++)i=await k(cn,{campaignId:e,after:i.orders.pageInfo.endCursor},r),s.push(...i.orders.nodes);return{orders:s,entries:a,allowances:o}}function ec(e,t){let n=new Map(e.map(e=>[e.id,e]));for(let e of t)e.version>=(n.get(e.id)?.version??0)&&n.set(e.id,e);return[...n.values()].sort((e,t)=>BigInt(e.id)<BigInt(t.id)?1:-1)}function tc(e,t,n,r){if(e.some(e=>e.status===`PENDING`)||Object.values(t).flatMap(e=>e?.order?.id??[]).some(t=>!e.some(e=>e.id===t)))return C.SOON;let i=(n===`entering`||n===`drawing`?[]:Object.values(t)).flatMap(e=>e?.status===`WAITING`?[e.position??0]:[]);return n!==`paused`&&i.some(e=>e<=os)?C.SOON:e.some(e=>Q(e,r))||e.some(e=>e.status===`CONFIRMED`&&e.returnWhenLapsed)?C.SLOW:i.length>0||e.some(e=>nc(e,r))?C.SLOWER:n===`upcoming`?C.RARE:null}function nc({status:e,expiresAt:t},n){return e===`EXPIRED`&&t!==null&&n<Date.parse(t)+ss}function rc(e,t,n,r){let[i,a]=b.useState([]),[o,s]=b.useState({}),[c,l]=b.useState({}),u=b.useRef(0),d=b.useRef(0),f=e.id,p=e.allocation===`DRAW`||e.waitingList,m=e.vouchers.some(e=>e.sharesLimits),{startsAt:h}=$(e),{failure:g,refresh:_}=H(b.useCallback(async()=>{if(!n)return;let e=d.current,t=u.current,i=Date.now();try{let r=await ds(f,p,m,n);a(e=>ec(e,r.orders)),d.current===e&&s(r.entries),u.current===t&&l(r.allowances)}catch(e){if(O(e)===`UNAUTHENTICATED`)return r();throw e}Date.now()-i>ls&&F()<Date.parse(h)&&await us(()=>k(on,{},n)).catch(()=>void 0)},[f,p,m,h,n,r]),n?tc(i,o,t,F()):null);return{orders:i,entries:o,allowances:c,failure:g,refresh:_,putOrder:(...e)=>{u.current++,a(t=>ec(t,e)),m&&_()},putEntry:(e,t)=>{d.current++,s(n=>({...n,[e]:t}))}}}function ic({campaign:e,phase:t}){let{startsAt:n,endsAt:r}=$(e);return t===`upcoming`?[`countdown.opens`,n]:t===`entering`&&e.drawAt?[`countdown.draw`,e.drawAt]:t===`selling`?[`countdown.ends`,r]:null}function ac(e){let{campaign:t,phase:n,now:r}=e,i=z(),a=ic(e);return W.jsxs(`div`,{className:`hero-body`,children:[W.jsx(ui,{of:t}),W.jsxs(`div`,{children:[W.jsxs(`p`,{className:`badges`,children:[W.jsx(`span`,{className:`badge`,"data-phase":n,role:`status`,children:i(`phase.${n}`)}),t.invitedOnly&&W.jsx(`span`,{className:`badge`,children:i(`page.invitedOnly`)})]}),W.jsx(`h1`,{children:t.name}),t.description&&W.jsx(`p`,{className:`lede`,children:t.description})]}),a&&W.jsx(oc,{label:i(a[0]),until:a[1],now:r})]})}function oc({label:e,until:t,now:n}){let r=z(),i=V(),a=tn(t,n),o=[`days`,`hours`,`minutes`,`seconds`].slice(a.days>0?0:1);return W.jsxs(`div`,{className:`countdown`,role:`timer`,"aria-label":e,children:[W.jsx(`p`,{className:`countdown-label`,children:e}),W.jsx(`div`,{className:`tiles`,children:o.map(e=>W.jsxs(`div`,{className:`tile`,children:[W.jsx(`b`,{children:String(a[e]).padStart(2,`0`)}),` `,W.jsx(`span`,{children:r(`countdown.${e}`)})]},e))}),W.jsx(`time`,{dateTime:t,children:i.time(t)})]})}var sc=20;function cc({address:e,phone:t}){return!e&&!t?null:W.jsxs(`p`,{className:`small`,children:[e,e&&t&&` · `,t&&W.jsx(`a`,{href:`tel:${/^[\d\s()+.-]*/.exec(t)?.[0].replace(/[^\d+]/g,``)}`,children:t})]})}function lc({merchants:e}){let t=z(),[n,r]=b.useState(``),i=v(e,n);return W.jsxs(W.Fragment,{children:[W.jsx(`input`,{type:`search`,"aria-label":t(`where.search`),placeholder:t(`where.search`),value:n,onChange:({currentTarget:e})=>r(e.value)}),W.jsx(`p`,{className:`small`,role:`status`,children:t(i.length>sc?`where.some`:`where.count`,{total:i.length,shown:sc})}),W.jsx(`ul`,{children:i.slice(0,sc).map(e=>W.jsxs(`li`,{children:[e.name,W.jsx(cc,{...e})]},e.name))})]})}function uc({voucher:{id:e,merchant:t,merchantGroup:n}}){let r=z(),[i,a]=b.useState();if(!n)return t&&W.jsx(cc,{...t});async function o(){a(`loading`);let t=await A(rr,{id:e}).catch(()=>null);a(t?t.voucher?.merchantGroup?.merchants??[]:`failed`)}return W.jsxs(`details`,{className:`accepted-at`,onToggle:({currentTarget:e})=>e.open&&!i&&void o(),children:[W.jsx(`summary`,{children:r(`where.title`,{group:n.name})}),i===`loading`&&W.jsx(`p`,{className:`small`,children:r(`where.loading`)}),i===`failed`&&W.jsx(`button`,{type:`button`,onClick:()=>void o(),children:r(`where.retry`)}),typeof i==`object`&&W.jsx(lc,{merchants:i})]})}function dc({of:e}){let t=z(),n=V(),{language:r}=i().i18n,a=b.use(so)?.campaign,{validFrom:o,validUntil:s,validDays:c,minimumSpend:l}=e,u=!B(e.price),d=`timeZone`in e&&e.timeZone||a?.timeZone||``,f=d!==Intl.DateTimeFormat().resolvedOptions().timeZone,p=c!==null&&`code`in e&&e.code!==null,m=s&&p?new Date(Date.parse(s)-1).toISOString():s,h=y(e.hours,r).join(`; `);return[l&&t(`valid.minimumSpend`,{amount:n.money(l)}),o&&t(`valid.from`,{time:n.time(o)}),c!==null&&!p&&t(u?`valid.daysFromPayment`:`valid.days`,{count:c}),m&&t(c!==null&&!p?`valid.untilAtLatest`:`valid.until`,{time:n.time(m)}),h&&(f?t(`valid.hoursInZone`,{hours:h,zone:d}):t(`valid.hours`,{hours:h})),e.returnWhenLapsed&&(s||c)&&t(u?`valid.refundedWhenLapsed`:`valid.returnedWhenLapsed`),e.buyerMayReturn&&u&&t(`valid.mayReturn`)].filter(Boolean).map((e,t)=>W.jsx(`p`,{className:`small`,children:e},t))}function el(e,t,n,r){let i=e=>e===`GRANT`,a=t.filter(t=>t.voucher.id===e.id&&!lo(t)&&!i(t.source)),o=e.perBuyerLimit,s={scope:`VOUCHER`,limit:o,remaining:Math.max(0,o-a.length),resetsAt:null};return[...(n??[]).map(e=>e.resetsAt&&r>=Date.parse(e.resetsAt)?{...e,remaining:e.limit,resetsAt:null}:e),s].reduce((e,t)=>t.remaining<e.remaining?t:e)}var tl=new Set([`INTERNAL`,`UNAUTHENTICATED`]),nl=(e,t)=>`purchase.${t}.${e.id}`;function rl(e){let[t,n=1]=l(e)?.split(` `)??[];return t?{key:t,quantity:Number(n)}:null}function il(e,t){return rl(nl(e,t))?.quantity??null}async function al(e,t,n,r){if(r===1){let{purchaseVoucher:r}=await k(un,{voucherId:t,idempotencyKey:n},e.token);return[Y(r.order,r.userErrors)]}let{purchaseVoucher:i}=await k(dn,{voucherId:t,idempotencyKey:n,quantity:r},e.token),{orders:a,userErrors:o}=i;if(o[0]?.code===`SOLD_OUT`)throw new D(`TOO_FEW_LEFT`,0);return Y(a.length>0?a:null,o)}async function ol(e,t,r,i){let a=nl(e,t),{key:o,quantity:s}=rl(a)??{key:Array.from(crypto.getRandomValues(new Uint8Array(16)),e=>e.toString(16).padStart(2,`0`)).join(``),quantity:r};n(a,`${o} ${s}`);try{let r=await J(()=>al(e,t,o,s),i);return n(a,null),r}catch(e){let t=O(e);throw!na(t)&&!tl.has(t)&&n(a,null),e}}function sl(e){let[t,n]=b.useState(!1),[r,i]=b.useState(null),[a,o]=b.useState(null),s=b.useRef(!1);return{busy:t,retryingAfter:r,failure:a,run:async function(t){if(!s.current){s.current=!0,n(!0),o(null);try{await t(i)}catch(t){o(O(t)),e(O(t))}s.current=!1,n(!1),i(null)}},forgetFailure:()=>o(null)}}function cl({action:e,quiet:t,onPress:n,children:r}){let i=z();return W.jsx(`button`,{type:`button`,className:t?`button quiet`:`button`,"aria-disabled":!n||e.busy,"data-busy":e.busy,onClick:n,children:e.busy?i(`action.working`):r})}function ll({action:{retryingAfter:e,failure:t}}){let n=z();return W.jsxs(W.Fragment,{children:[W.jsx(`p`,{className:`small`,role:`status`,children:e&&n(e===`OFFLINE`?`action.offline`:`action.crowded`)}),t&&t!==`UNAUTHENTICATED`&&W.jsx(`p`,{className:`refusal`,role:`alert`,children:n(sr(t))})]})}function ul({of:{scope:e,limit:t,remaining:n,resetsAt:r}}){let i=z(),a=V(),o=[i(`limit.${e}`,{limit:t}),n>0?i(`limit.left`,{remaining:n}):i(`limit.used`),n===0&&r&&i(`limit.resets`,{time:a.time(r)})];return W.jsx(`p`,{className:`small`,role:`status`,children:o.filter(Boolean).join(` `)})}function dl({texts:e,action:t,onConfirm:n}){let r=z(),[i,a]=b.useState(!1);return W.jsxs(W.Fragment,{children:[W.jsx(`button`,{type:`button`,className:`link`,"aria-expanded":i,onClick:()=>a(!i),children:r(i?`${e}.keep`:`${e}.ask`)}),i&&W.jsxs(W.Fragment,{children:[W.jsx(`p`,{className:`small`,children:r(`${e}.warning`)}),W.jsx(cl,{action:t,quiet:!0,onPress:({detail:e})=>e<=1&&n(),children:r(`${e}.confirm`)})]})]})}function eu({orderId:e,paid:t,onCancelled:n}){let{buyer:r,wallet:i,onFailure:a}=Z(),o=sl(a);if(!r)return null;let s=()=>o.run(async t=>{let a=await J(async()=>{let{cancelOrder:t}=await k(er,{orderId:e},r.token);return Y(t.order,t.userErrors)},t);n(),i.putOrder(a)});return W.jsxs(W.Fragment,{children:[W.jsx(dl,{texts:t?`return`:`cancel`,action:o,onConfirm:()=>void s()}),W.jsx(ll,{action:o})]})}var tu=4;function nu({code:e,hint:t}){let n=z(),{size:r,path:i}=b.useMemo(()=>{let t=ee(e,{ecc:`M`,border:tu}),n=t.data.flatMap((e,t)=>e.map((e,n)=>e?`M${n} ${t}h1v1h-1z`:``));return{size:t.size,path:n.join(``)}},[e]);return W.jsxs(`div`,{className:`code`,children:[W.jsxs(`svg`,{viewBox:`0 0 ${r} ${r}`,role:`img`,"aria-label":n(`order.qr`),shapeRendering:`crispEdges`,children:[W.jsx(`rect`,{width:r,height:r,fill:`#fff`}),W.jsx(`path`,{d:i,fill:`#000`})]}),W.jsx(`code`,{translate:`no`,children:e}),W.jsx(`p`,{className:`small`,children:t})]})}function ru(e,t,n=[t]){try{let r=new URL((e??``).replaceAll(`{orderId}`,t).replaceAll(`{orderIds}`,n.join(`,`)));return r.protocol===`https:`||r.protocol===`http:`?r.href:null}catch{return null}}var iu=100;function au(e,t,n){let r=e.filter(({status:e,price:r,expiresAt:i})=>e===`PENDING`&&r.currency===t.price.currency&&(!i||n<Date.parse(i))),i=r.findIndex(({id:e})=>e===t.id),a=i-i%iu;return i<0?[t]:r.slice(a,a+iu)}function ou(e){let{amount:t=`0`,currency:n=``}=e[0]?.price??{},r=t.split(`.`)[1]?.length??0,i=e.reduce((e,{price:t})=>e+BigInt(t.amount.replace(`.`,``)),0n),a=String(i).padStart(r+1,`0`);return{amount:r>0?`${a.slice(0,-r)}.${a.slice(-r)}`:a,currency:n}}function su({orderIds:e,children:t}){let n=z(),{buyer:r,wallet:i,onFailure:a}=Z(),o=sl(a),[s,c]=b.useState(),l=b.useRef(!0);b.useEffect(()=>(l.current=!0,()=>{l.current=!1}),[]);async function u(t,n){for(c(void 0);l.current;){let{startCheckout:r}=await J(()=>k(ir,{orderIds:e},t),n),[a]=r.userErrors;if(c(a?.code),r.url&&l.current&&location.assign(r.url),a&&i.refresh(),a?.code!==`BUSY`)return;await ia(a.retryAfterMs??1e3)}}let d=s===`ALREADY_PAID`||s===`IN_PROGRESS`,f=s===`BUSY`?o.busy&&n(`pay.waiting`):d&&n(`pay.onItsWay`);return W.jsxs(W.Fragment,{children:[W.jsx(cl,{action:o,onPress:r?()=>void o.run(e=>u(r.token,e)):void 0,children:t}),f?W.jsx(`p`,{className:`standing`,role:`status`,children:f}):W.jsx(ll,{action:o}),s&&s!==`BUSY`&&!d&&W.jsx(`p`,{className:`refusal`,role:`alert`,children:n(`pay.refused`)})]})}var cu=e=>String(e).padStart(2,`0`);function lu({order:e}){let t=z(),n=V(),{campaign:r,now:i,wallet:a}=Z(),o=e.expiresAt??r.endsAt,s=tn(o,i),c=r.hostedCheckout,l=c||function(e){return e?.includes(`{orderIds}`)??!1}(r.checkoutUrl)?au(a.orders,e,i):[e],u=l.map(({id:e})=>e),d=u[0]===e.id,f=ru(r.checkoutUrl,e.id,u),p=n.money(ou(l));if(s.total===0)return W.jsx(`p`,{className:`standing`,children:t(`pay.timeUp`)});let m=t(u.length>1?`pay.all`:`pay.now`,{amount:p,orders:u.length}),h=s.days>0||s.hours>0;return W.jsxs(W.Fragment,{children:[W.jsxs(`p`,{className:`pay-timer`,role:`timer`,children:[W.jsx(`span`,{children:t(`pay.timeLeft`)}),` `,W.jsx(`b`,{children:h?n.duration(s.total):`${cu(s.minutes)}:${cu(s.seconds)}`})]}),h&&W.jsx(`p`,{className:`small`,children:t(`pay.by`,{time:n.time(o)})}),f&&d&&W.jsx(`a`,{className:`button`,href:f,rel:`noreferrer`,children:m}),c&&d&&W.jsx(su,{orderIds:u,children:m}),!d&&W.jsx(`p`,{className:`small`,children:t(`pay.withOthers`,{id:u[0]??``})}),W.jsx(`p`,{className:`small`,children:f||c?t(`pay.help`):t(`pay.atShop`,{amount:p})})]})}function uu(e){let t=document.getElementById(`order-${e}`);t?.focus({preventScroll:!0}),t?.scrollIntoView({block:`nearest`})}function du({order:e,fresh:t}){let n=z(),r=V(),{campaign:i,buyer:a,now:o}=Z(),{id:s,source:c}=e;b.useEffect(()=>{t&&uu(s)},[t,s]);let l=co(e,o,a!==null),u=Q(e,o),d=i.vouchers.find(({id:t})=>t===e.voucher.id),f=d?.merchant;return W.jsxs(`article`,{id:`order-${s}`,tabIndex:-1,className:`card order`,"data-status":l,"aria-labelledby":`order-${s}-title`,children:[W.jsxs(`div`,{className:`card-top`,children:[u&&c!==`PURCHASE`&&W.jsx(`p`,{className:`win`,children:n(`order.from.${c}`)}),f&&W.jsx(`p`,{className:`eyebrow`,children:f.name}),W.jsxs(`div`,{className:`order-head`,children:[W.jsx(`h3`,{id:`order-${s}-title`,children:e.title}),W.jsx(`span`,{className:`status`,role:`status`,children:n(`order.${l}`)})]}),e.faceValue&&W.jsx(`p`,{className:`face-value`,children:n(`offers.worth`,{amount:r.money(e.faceValue)})}),W.jsx(`p`,{className:`small`,children:n(`order.id`,{id:s})}),(u||l===`LAPSED`)&&W.jsx(dc,{of:e}),u&&d&&W.jsx(uc,{voucher:d}),e.redeemedAt&&W.jsx(`p`,{className:`small`,children:n(`order.usedAt`,{time:r.time(e.redeemedAt)})}),l===`EXPIRED`&&W.jsx(`p`,{className:`small`,children:n(`order.expiredHelp`)}),l===`CANCELLED`&&e.lapsed&&W.jsx(`p`,{className:`small`,children:n(`order.lapsedHelp`)}),e.refundDue&&W.jsx(`p`,{className:`standing`,children:n(`order.refundDue`)})]}),u&&W.jsxs(`div`,{className:`card-stub`,children:[l===`UNKNOWN`&&W.jsx(`p`,{className:`standing`,children:n(e.code?`order.unknownUse`:`order.unknownPayment`)}),l===`PENDING`&&W.jsx(lu,{order:e}),e.code&&W.jsx(nu,{code:e.code,hint:n(l===`NOT_YET_VALID`?`order.showLater`:`order.showAtTill`)}),e.cancellable&&W.jsx(eu,{orderId:s,paid:e.code!==null&&!B(e.price),onCancelled:()=>uu(s)})]})]})}function ed({value:e,most:t,fixed:n,onChange:r}){let i=z(),a=(e,i,a)=>{let o=n||e<1||e>t;return W.jsx(`button`,{type:`button`,className:`button quiet`,"aria-label":i,"aria-disabled":o,onClick:()=>o||r(e),children:a})};return W.jsxs(`div`,{className:`quantity`,role:`group`,"aria-label":i(`quantity.label`),children:[W.jsx(`span`,{"aria-hidden":!0,children:i(`quantity.label`)}),a(e-1,i(`quantity.fewer`),`−`),W.jsx(`output`,{children:e}),a(e+1,i(`quantity.more`),`+`)]})}function td({voucher:e}){let t=z(),{campaign:n,phase:r,now:i,buyer:a,wallet:o,onFailure:s,onBought:c}=Z(),l=sl(t=>s(t,e.id)),u=o.entries[e.id],d=o.orders.filter(t=>t.voucher.id===e.id),f=el(e,d,o.allowances[e.id],i),[p,m]=b.useState(1),h=Math.min(f.remaining,e.remaining),g=a&&il(a,e.id),_=g??Math.max(1,Math.min(p,h)),v=(t,n=_)=>l.run(async r=>{c(await ol(t,e.id,n,r)),m(1)}),y=(t,n)=>l.run(async r=>{let i=await J(async()=>{let{result:r}=await k(n,{voucherId:e.id},t.token);return Y(r.entry,r.userErrors)},r);o.putEntry(e.id,i),i.status===`SERVED`&&await o.refresh()}),ee=b.useEffectEvent(()=>{if(!a)return;let t=function(e){let t=M?.voucherId===e?M:void 0;return t&&(M=void 0),t}(e.id);il(a,e.id)===null?t?.quantity?v(a,t.quantity):t&&y(a,tr):v(a)});b.useEffect(()=>ee(),[a?.token,d.length]);let x=g!==null,S=x?`buy`:as(n,r,e,f.remaining,u),te=(S===`buy`||S===`upcoming`&&!n.drawAt)&&Math.max(h,_)>1,C=a&&S!==`ended`&&(o.allowances[e.id]||f.limit>1&&d.length>0),w=b.useEffectEvent(l.forgetFailure);b.useEffect(()=>{S===`buy`&&w()},[S]);let T=d.find(e=>uo(e,i)),E=``;if(T&&(E=t(T.source===`DRAW`?`order.from.DRAW`:`order.from.WAITING_LIST`)),u?.status===`CLOSED`&&(E=t(`queue.closed`)),u?.status===`WAITING`){let e=n.allocation===`DRAW`?`queue.positionAfterDraw`:`queue.position`;E=u.position===null?t(`queue.entered`):t(e,{position:u.position})}return W.jsxs(W.Fragment,{children:[W.jsx(`p`,{className:`standing`,role:`status`,children:E}),C&&W.jsx(ul,{of:f}),te&&W.jsx(ed,{value:_,most:h,fixed:x||l.busy,onChange:m}),function(){if(S===`leaveDraw`||S===`leaveList`)return a?W.jsx(dl,{texts:S,action:l,onConfirm:()=>void y(a,nr)},S):null;let n=`step.${S}`,r;return S===`buy`?(n=x?`page.retry`:B(e.price)?`step.claim`:`step.buy`,a?r=()=>void v(a):R.emailSignIn&&(r=()=>N({voucherId:e.id,quantity:_}))):S===`enterDraw`||S===`joinList`?a?r=()=>void y(a,tr):R.emailSignIn&&(r=()=>N({voucherId:e.id})):T&&(n=`step.showWin`,r=()=>uu(T.id)),W.jsx(cl,{action:l,onPress:r,children:t(n)})}(),W.jsx(ll,{action:l})]})}var nd=.2;function rd({voucher:e}){let t=z(),n=V(),r=rs(e)?0:e.remaining,i=r/Math.max(e.stock,1),a=Z().wallet.allowances[e.id]?.filter(({scope:e})=>e!==`SERIES_DAY`)??[],o=Math.min(e.perBuyerLimit,...a.map(({limit:e})=>e));return W.jsxs(`article`,{className:`card`,"aria-labelledby":`voucher-${e.id}`,children:[W.jsx(ui,{of:e,lazy:!0}),W.jsxs(`div`,{className:`card-top`,children:[e.merchant&&W.jsx(`p`,{className:`eyebrow`,children:e.merchant.name}),W.jsx(`h3`,{id:`voucher-${e.id}`,children:e.title}),e.description&&W.jsx(`p`,{className:`description`,children:e.description}),W.jsxs(`p`,{className:`price`,children:[W.jsx(`b`,{children:B(e.price)?t(`offers.free`):n.money(e.price)}),` `,e.faceValue&&W.jsx(`span`,{className:`worth`,children:t(`offers.worth`,{amount:n.money(e.faceValue)})})]}),W.jsx(dc,{of:e}),W.jsx(uc,{voucher:e})]}),W.jsxs(`div`,{className:`card-stub`,children:[W.jsxs(`div`,{className:`stock`,"data-low":i<=nd,children:[W.jsxs(`p`,{children:[W.jsx(`b`,{children:t(`offers.left`,{left:r,stock:e.stock})}),W.jsx(`span`,{children:t(`offers.limit`,{limit:o})})]}),W.jsx(`div`,{className:`meter`,"aria-hidden":!0,children:W.jsx(`div`,{style:{width:`${r>0?Math.max(i*100,2):0}%`}})})]}),W.jsx(td,{voucher:e})]})]})}var id=()=>void 0;function ad(){let[e,t]=b.useState();return b.useEffect(()=>{let e=({origin:e,source:n,data:r})=>{e===location.origin&&n===parent&&r?.campaign&&t(r.campaign)};return addEventListener(`message`,e),parent.postMessage(`ready`,location.origin),()=>removeEventListener(`message`,e)},[]),e?W.jsx(od,{campaign:e}):null}function od({campaign:e}){let t=z(),n=e.allocation===`DRAW`?`entering`:`selling`,r=Date.parse(e.startsAt),i=rc(e,n,void 0,id);return W.jsx(so,{value:{campaign:e,phase:n,now:r,buyer:{id:``,token:``},wallet:i,onFailure:id,onBought:id},children:W.jsx(`div`,{inert:!0,children:W.jsx(G,{hero:W.jsx(ac,{campaign:e,phase:n,now:r}),children:W.jsxs(`section`,{children:[W.jsx(`h2`,{children:t(`offers.title`)}),W.jsx(`div`,{className:`cards`,children:e.vouchers.map(e=>W.jsx(rd,{voucher:e},e.id))})]})})})})}function sd({campaign:e,serverTime:t},n){if(!e)return null;let r=e.vouchers.map(e=>{let r=n[e.id];return r&&r.asOf>=Date.parse(t)?{...e,...r.stock}:e});return{...e,vouchers:r}}var cd=2e4,ld=1e4,ud=1e4;function dd(e,{onStock:t,onEnd:n}){let i,a=!1,o=r({url:`${location.origin.replace(/^http/,`ws`)}/graphql`,retryAttempts:0,keepAlive:cd,on:{ping:e=>{e||(i=setTimeout(()=>o.terminate(),ld))},pong:()=>clearTimeout(i)}});function s(){a=!0,clearTimeout(i),Promise.resolve(o.dispose()).catch(()=>void 0)}function c(){a||(s(),n())}return o.subscribe({query:sn.toString(),variables:{campaignId:e}},{next:({data:e})=>{e?a||t(e.saleChanged.vouchers):c()},error:c,complete:c}),s}function ef(e,t,n){let[r,i]=b.useState(!1),a=lr(),o=b.useEffectEvent(e=>{i(!0),n.onStock(e)}),s=b.useEffectEvent(()=>{i(!1),n.onEnd()});return b.useEffect(()=>{if(t===null||!a)return;let n,r=C.SELDOM,i=()=>{n=dd(e,{onStock:e=>{r=C.AT_ONCE,o(e)},onEnd:()=>{s(),l=setTimeout(i,T(r)),r=Math.min(r*2,C.SELDOM)}})},c=Date.parse(t)+w(ud)-F(),l=setTimeout(i,Math.max(c,T(C.AT_ONCE)));return()=>{clearTimeout(l),n?.(),s()}},[e,t,a]),r}async function tf(e){let t=await A(nn,{id:e});return t.campaign?t:k(nn,{id:e})}function nf(e,t,n){return t===`ended`||is(e,t)?null:t===`draft`||n?C.RARE:t===`upcoming`||t===`entering`?C.SLOW:t===`drawing`?C.SOON:C.STEADY}function rf(e){let[t,n]=b.useState(),[r,i]=b.useState({}),a=en(),o=b.useCallback(e=>{lt(e.serverTime,-1/0,Date.now()),n(t=>t&&Date.parse(t.serverTime)>Date.parse(e.serverTime)?t:e)},[]),s=b.useCallback(async()=>{try{o(await tf(e))}catch(e){if(O(e)!==`INVALID_INPUT`)throw e;n(null)}},[e,o]),c=t&&sd(t,r),l=c?es(c,a):null,u=ef(e,c&&(l===`selling`||l===`paused`)&&!is(c,l)&&a>=Date.parse($(c).startsAt)?$(c).startsAt:null,{onStock:e=>i(function(e){return Object.fromEntries(e.map(e=>[e.id,{stock:e,asOf:1/0}]))}(e)),onEnd:()=>i(e=>function(e,t){return Object.fromEntries(Object.entries(e).map(([e,n])=>[e,n&&{...n,asOf:Math.min(n.asOf,t)}]))}(e,F()))}),d=c?.vouchers.length===Object.keys(r).length&&c.vouchers.every(({id:e})=>r[e]),{failure:f,refresh:p}=H(s,c&&l?nf(c,l,u&&d):null);return{campaign:c,phase:l,now:a,live:u,failure:u?null:f,refresh:p,refreshUncached:()=>k(nn,{id:e}).then(o,p),markSoldOut(e){i(t=>t[e]?.asOf===1/0?t:{...t,[e]:{stock:{status:`SOLD_OUT`},asOf:F()}})}}}function af({slug:e}){let t=z(),[n,r]=b.useState(),{failure:i}=H(b.useCallback(async()=>{let{seriesBySlug:t}=await A(rn,{slug:e}),n=t?.currentCampaign?.id;n?location.replace(`/sale/${n}${location.search}${location.hash}`):r(t)},[e]),n?C.SELDOM:null),a=W.jsx(K,{title:t(`page.loading`)});return n?a=W.jsx(K,{title:n.name,children:t(`series.nothingYet`)}):n===null?a=W.jsx(K,{title:t(`page.notFound`),children:t(`page.notFoundHelp`)}):i&&(a=W.jsx(K,{title:t(`page.failed`),children:t(`page.failedHelp`)})),W.jsx(G,{title:n?.name,hero:a})}function of({campaignId:e}){let t=z(),[r,i]=b.useState();return H(b.useCallback(async()=>{let{campaign:t}=await A(an,{id:e}),n=t?.series?.currentCampaign;i(n&&n.id!==e&&n.status!==`ENDED`?n.id:void 0)},[e]),r?null:C.RARE),r?W.jsxs(`div`,{className:`notice`,children:[W.jsx(`p`,{children:t(`series.another`)}),W.jsx(`a`,{className:`button`,href:`/sale/${r}`,onClick:function(){let t=l(`token.${e}`);t&&!l(`token.${r}`)&&n(`token.${r}`,t)},children:t(`series.goToNext`)})]}):null}function sf({commitment:e,seed:t}){let n=z();return W.jsxs(`section`,{"aria-labelledby":`draw`,children:[W.jsx(`h2`,{id:`draw`,children:n(`draw.title`)}),W.jsxs(`div`,{className:`card proof`,children:[W.jsx(`p`,{children:n(`draw.how`)}),W.jsxs(`dl`,{children:[W.jsx(`dt`,{children:n(`draw.commitment`)}),W.jsx(`dd`,{children:W.jsx(`code`,{children:e})}),W.jsx(`dt`,{children:n(`draw.seed`)}),W.jsx(`dd`,{children:t?W.jsx(`code`,{children:t}):n(`draw.seedHidden`)}),W.jsx(`dt`,{children:n(`draw.ranking`)}),W.jsx(`dd`,{children:W.jsx(`code`,{children:`HMAC-SHA256(seed, "<voucherId>:<buyerId>")`})})]})]})]})}var cf=new Set([`NOT_FOUND`,`NOT_STARTED`,`ENDED`,`PAUSED`,`DRAW_ONLY`]),lf=new Set([`LIMIT_REACHED`,`INVALID_STATE`,`ALREADY_REDEEMED`,`NOT_FOUND`,`NOT_STARTED`]),uf=new Set([`OFFLINE`,`UNAVAILABLE`,`IN_PROGRESS`,`INTERNAL`]);function df({campaign:e,phase:t,sale:n,session:r}){let i=z(),{now:a}=n,o=r.refused?null:r.buyer,s=rc(e,t,o?.token,r.onRefused),[c,l]=b.useState(null);ep(s.orders,n);let u=(e,t)=>{e===`UNAUTHENTICATED`&&r.onRefused(),e===`SOLD_OUT`&&t&&n.markSoldOut(t),e===`TOO_FEW_LEFT`&&n.refreshUncached(),cf.has(e)&&n.refresh(),(lf.has(e)||uf.has(e))&&s.refresh()},d=e=>{s.putOrder(...e),l(e.at(-1)?.id??null)},f=[...s.orders].sort((e,t)=>Number(Q(t,a))-Number(Q(e,a))),p=f.find(e=>uo(e,a)),m=f.every(lo)&&!Object.values(s.entries).some(e=>e?.status===`WAITING`),h=!o&&t!==`ended`;return W.jsxs(so,{value:{campaign:e,phase:t,now:a,buyer:o,wallet:s,onFailure:u,onBought:d},children:[r.refused&&W.jsx(`p`,{className:`notice`,role:`alert`,children:i(r.byEmail?`signIn.ended`:`refusal.UNAUTHENTICATED`)}),h&&R.emailSignIn&&W.jsx(ro,{early:t===`upcoming`}),h&&!R.emailSignIn&&!r.refused&&W.jsx(`p`,{className:`notice`,children:i(`page.signedOut`)}),o&&s.failure&&s.failure!==`RATE_LIMITED`&&W.jsx(q,{text:i(`mine.failed`),onPress:s.refresh}),W.jsx(`p`,{className:`visually-hidden`,role:`status`,children:p&&i(`mine.announceWin`,{title:p.title})}),f.length>0&&W.jsxs(`section`,{"aria-labelledby":`mine`,children:[W.jsx(`h2`,{id:`mine`,children:i(`mine.title`)}),W.jsx(`div`,{className:`cards`,children:f.map(e=>W.jsx(du,{order:e,fresh:e.id===c||e===p},e.id))})]}),W.jsxs(`section`,{"aria-labelledby":`offers`,children:[W.jsxs(`div`,{className:`section-head`,children:[W.jsx(`h2`,{id:`offers`,children:i(`offers.title`)}),n.live&&W.jsx(`span`,{className:`live`,children:i(`offers.live`)})]}),e.vouchers.length===0&&W.jsx(`p`,{className:`notice`,children:i(`offers.none`)}),W.jsx(`div`,{className:`cards`,children:e.vouchers.map(e=>W.jsx(rd,{voucher:e},e.id))})]}),is(e,t)&&m&&W.jsx(q,{text:i(`offers.allGone`),button:i(`offers.checkAgain`),onPress:n.refresh}),e.drawCommitment&&W.jsx(sf,{commitment:e.drawCommitment,seed:e.drawSeed})]})}function ep(e,t){let n=b.useRef(new Set),r=b.useEffectEvent(()=>{t.live||t.refreshUncached()});b.useEffect(()=>{e.some(e=>lo(e)&&n.current.has(e.id))&&r(),n.current=new Set(e.filter(e=>!lo(e)).map(({id:e})=>e))},[e])}function tp({campaignId:e}){let t=z(),n=ot(e),r=rf(e),{campaign:i,phase:a,failure:o}=r,s=o===`RATE_LIMITED`,c=o!==null&&!s,l=W.jsx(K,{title:t(`page.loading`),children:s&&t(`page.busy`)});return i&&a?l=W.jsx(ac,{campaign:i,phase:a,now:r.now}):i===null?l=W.jsx(K,{title:t(`page.notFound`),children:t(`page.notFoundHelp`)}):c&&(l=W.jsx(K,{title:t(`page.failed`),children:t(`page.failedHelp`)})),W.jsxs(G,{title:i?.name,account:W.jsx(io,{session:n}),hero:l,children:[c&&W.jsx(q,{text:t(i?`page.stale`:`page.retrying`),onPress:r.refresh}),i?.seriesId&&a===`ended`&&W.jsx(of,{campaignId:e}),i===void 0&&!c&&W.jsx(`div`,{className:`card skeleton`,"aria-busy":!0}),i&&a&&W.jsx(df,{campaign:i,phase:a,sale:r,session:n},n.buyer?.id)]})}function np(){let e=z();return W.jsx(G,{hero:W.jsx(K,{title:e(`page.noSale`),children:e(`page.noSaleHelp`)})})}var rp=`/vouchers`;async function ip(){try{let e=document.querySelectorAll(`script[src], link[href]`),t=[location.origin+rp,...new Set([...e].map(e=>`src`in e?e.src:e.href))],n=await caches.open(`vouchers`);await n.addAll(t);let r=(await n.keys()).filter(({url:e})=>!t.includes(e));return await Promise.all(r.map(e=>n.delete(e))),await navigator.serviceWorker.register(`/vouchers-worker.js`,{scope:rp}),await navigator.serviceWorker.ready,!0}catch{return!1}}var ap=20,op=[`CONFIRMED`,`PENDING`,`NOT_YET_VALID`];async function sp(e,t){let n=await us(()=>k(L,{},t)),r=[...n.orders.nodes];for(let e=1;n.orders.pageInfo.hasNextPage&&e<ap;e++)n=await k(L,{after:n.orders.pageInfo.endCursor},t),r.push(...n.orders.nodes);return{buyerId:e,readAt:n.serverTime,orders:r}}function cp({buyer:e,refused:t,onRefused:n}){let[r,i]=b.useState(()=>{let t=function(){let e=JSON.parse(d(aa)??`null`);return e?.query===L.toString()?e:null}();return!e||t?.buyerId===e.id?t:null}),[a,o]=b.useState(!1),s=b.useRef(!1);b.useEffect(()=>(s.current=!0,()=>void(s.current=!1)),[]);let c=b.useCallback(()=>{sa(),i(null)},[]),l=e?.id,u=t?void 0:e?.token;return{vouchers:r,current:a,forget:c,...H(b.useCallback(async()=>{if(l&&u)try{let e=await sp(l,u);s.current&&oa(e),i(e),o(!0)}catch(e){if(o(!1),O(e)!==`UNAUTHENTICATED`)throw e;c(),n()}},[l,u,c,n]),u&&r?.orders.some(e=>Q(e,F()))?C.SLOW:null)}}function lp(){let e=z(),t=ot(``);return W.jsx(G,{title:e(`wallet.title`),account:W.jsx(io,{session:t}),hero:W.jsx(K,{title:e(`wallet.title`)}),children:W.jsx(up,{session:t},t.buyer?.id)})}function up({session:e}){let t=z(),n=V(),r=en(),{vouchers:i,current:a,failure:o,refresh:s,forget:c}=cp(e),[l,u]=b.useState();b.useEffect(()=>{a&&ip().then(u)},[a]);let d=e.buyer!==null&&!e.refused;if(!i)return d?o?W.jsx(q,{text:t(`wallet.failed`),onPress:s}):W.jsx(`div`,{className:`card skeleton`,"aria-busy":!0}):W.jsx(`p`,{className:`card empty`,children:t(R.emailSignIn?`wallet.signIn`:`wallet.openFromShop`)});let f=t(`wallet.savedCopy`,{time:n.time(i.readAt)});return W.jsxs(W.Fragment,{children:[d&&o&&W.jsx(q,{text:f,onPress:s}),!d&&W.jsx(q,{text:f,button:t(`wallet.forget`),onPress:async()=>c()}),i.orders.length===0&&W.jsx(`p`,{className:`card empty`,children:t(`wallet.none`)}),W.jsx(`div`,{className:`cards`,children:function(e,t){let n=e=>Q(e,t)?op.indexOf(co(e,t)):op.length;return[...e].sort((e,t)=>n(e)-n(t))}(i.orders,r).map(e=>W.jsx(dp,{order:e,now:r},e.id))}),l!==void 0&&i.orders.some(({code:e})=>e)&&W.jsx(`p`,{className:`small`,children:t(l?`wallet.worksOffline`:`wallet.keepOpen`)})]})}function dp({order:e,now:t}){let n=z(),r=V(),i=co(e,t),a=Q(e,t),{campaign:o,merchant:s}=e.voucher,c=l(`token.`),u=`/sale/${o.id}${c?`#token=${c}`:``}`;return W.jsxs(`article`,{className:`card order`,"data-status":i,"aria-label":e.title,children:[W.jsxs(`div`,{className:`card-top`,children:[s&&W.jsx(`p`,{className:`eyebrow`,children:s.name}),W.jsxs(`div`,{className:`order-head`,children:[W.jsx(`h2`,{children:e.title}),W.jsx(`span`,{className:`status`,children:n(`order.${i}`)})]}),e.faceValue&&W.jsx(`p`,{className:`face-value`,children:n(`offers.worth`,{amount:r.money(e.faceValue)})}),W.jsxs(`p`,{className:`small`,children:[W.jsx(`a`,{href:u,children:o.name}),` · `,n(`order.id`,{id:e.id})]}),(a||i===`LAPSED`)&&W.jsx(dc,{of:e}),a&&W.jsx(uc,{voucher:e.voucher}),e.redeemedAt&&W.jsx(`p`,{className:`small`,children:n(`order.usedAt`,{time:r.time(e.redeemedAt)})}),e.refundDue&&W.jsx(`p`,{className:`standing`,children:n(`order.refundDue`)})]}),a&&W.jsxs(`div`,{className:`card-stub`,children:[e.code&&W.jsx(nu,{code:e.code,hint:n(i===`NOT_YET_VALID`?`order.showLater`:`order.showAtTill`)}),i===`PENDING`&&e.expiresAt&&W.jsx(`p`,{children:n(`pay.by`,{time:r.time(e.expiresAt)})}),i===`PENDING`&&W.jsx(`a`,{className:`button`,href:u,children:n(`wallet.goPay`)})]})]})}x.createRoot(document.getElementById(`root`)).render(W.jsx(b.StrictMode,{children:function(e){let[,t,n]=e.split(`/`);return t?t===`vouchers`?W.jsx(lp,{}):t===`preview`?W.jsx(ad,{}):t===`s`&&n?W.jsx(af,{slug:n}):n?W.jsx(tp,{campaignId:n}):W.jsx(np,{}):W.jsx(ao,{})}(location.pathname)}));export{z as a,tt as c,k as d,sr as i,et as l,la as n,nt as o,ua as r,rt as s,ca as t,O as u};