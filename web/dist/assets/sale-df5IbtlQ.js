import{d as e,g as t,m as n,o as r,p as i,r as a,s as o,u as s,x as c}from"./createLucideIcon-BbDvngBR.js";import{n as l,t as u}from"./fragment-uvpYBy3_.js";import{n as d,t as f}from"./format-CONsr0qq.js";import{n as p}from"./hours-BDs3I0Ct.js";var m=i(),h=c(t(),1);function g(e){let t=/^[\w-]+\.([\w-]+)\.[\w-]+$/.exec(e)?.[1];if(!t)return null;try{let n=Uint8Array.from(atob(t.replace(/-/g,`+`).replace(/_/g,`/`)),e=>e.charCodeAt(0)),{sub:r}=JSON.parse(new TextDecoder().decode(n));return typeof r==`string`&&r!==``?{id:r,token:e}:null}catch{return null}}function _(e){let t=u(`token`);return t&&o(`token.${e}`,t),r(`token.${e}`)}function ee(e){let[t,n]=h.useState(()=>_(e)),[r,i]=h.useState(null);h.useEffect(()=>{let t=()=>n(_(e));return addEventListener(`hashchange`,t),()=>removeEventListener(`hashchange`,t)},[e]);let a=t?g(t):null;return{buyer:a,refused:t!==null&&(a===null||t===r),onRefused:h.useCallback(()=>i(t),[t])}}var v=a(Object.assign({"./en.json":{"page.title":`Flash sale`,"page.loading":`Loading the sale…`,"page.notFound":`This sale was not found`,"page.notFoundHelp":`It may not be published yet. Check the link, or ask the shop.`,"page.noSale":`This link does not name a sale`,"page.noSaleHelp":`It may have been cut short. Open the whole link that the shop gave you.`,"page.busy":`It is very busy. This page keeps trying by itself, so there is no need to reload.`,"page.failed":`The sale could not be loaded`,"page.failedHelp":`Check your connection.`,"page.retrying":`This page keeps trying by itself.`,"page.stale":`The connection is down, so the stock shown may be out of date. Reconnecting…`,"page.retry":`Try again`,"page.buyer":`Signed in as {{id}}`,"page.language":`Language`,"page.dark":`Dark theme`,"page.invitedOnly":`By invitation`,"page.signedOut":`To take part, sign in at the shop and follow its link to this sale.`,"phase.draft":`Draft preview`,"phase.upcoming":`Coming soon`,"phase.entering":`Draw open`,"phase.drawing":`Drawing now`,"phase.selling":`Sale is on`,"phase.paused":`Paused`,"phase.ended":`Ended`,"countdown.opens":`Opens in`,"countdown.draw":`Draw in`,"countdown.ends":`Ends in`,"countdown.days":`days`,"countdown.hours":`hours`,"countdown.minutes":`min`,"countdown.seconds":`sec`,"offers.title":`In this sale`,"offers.live":`Live stock`,"offers.none":`This sale has no vouchers yet.`,"offers.allGone":`Everything has gone. A cancelled or unpaid order may free one later.`,"offers.checkAgain":`Check again`,"offers.free":`Free`,"offers.worth":`Worth {{amount}}`,"offers.left":`{{left, number}} of {{stock, number}} left`,"offers.limit":`{{limit, number}} per person`,"valid.from":`Valid from {{time}}`,"valid.until":`Valid until {{time}}`,"valid.untilAtLatest":`Valid until {{time}} at the latest`,"valid.days_one":`Valid only on the day you get it`,"valid.days_other":`Valid for {{count}} days, counting the day you get it`,"valid.daysFromPayment_one":`Valid only on the day you pay`,"valid.daysFromPayment_other":`Valid for {{count}} days, counting the day you pay`,"valid.hours":`Can be used {{hours}}`,"valid.hoursInZone":`Can be used {{hours}} ({{zone}} time)`,"valid.minimumSpend":`On a bill of {{amount}} or more`,"valid.refundedWhenLapsed":`Refunded if you do not use it in time`,"valid.returnedWhenLapsed":`Taken back if you do not use it in time`,"valid.mayReturn":`You can return it for a refund while it is valid and unused`,"step.buy":`Buy now`,"step.claim":`Claim for free`,"step.enterDraw":`Enter the draw`,"step.joinList":`Join the waiting list`,"step.atLimit":`You have reached the limit`,"step.showWin":`Show my voucher`,"step.soldOut":`Sold out`,"step.draft":`Not published`,"step.upcoming":`Not open yet`,"step.drawing":`Drawing the winners…`,"step.paused":`Paused for now`,"step.ended":`The sale is over`,"action.working":`One moment…`,"action.crowded":`It is very busy. We keep trying for you, and nothing is done twice.`,"action.offline":`The connection dropped. We keep trying for you, and nothing is done twice.`,"queue.entered":`You are in the draw. The result will appear here.`,"queue.position":`You are number {{position, number}} in line. If a voucher comes free for you, it will appear here.`,"queue.positionAfterDraw":`The draw is over. You are number {{position, number}} in line. If a voucher comes free for you, it will appear here.`,"queue.closed":`Your place in line closed without a voucher.`,"mine.title":`Your vouchers`,"mine.failed":`Your vouchers could not be brought up to date.`,"mine.announceWin":`You got {{title}}.`,"order.PENDING":`Awaiting payment`,"order.CONFIRMED":`Ready to use`,"order.REDEEMED":`Used`,"order.CANCELLED":`Cancelled`,"order.EXPIRED":`Expired`,"order.NOT_YET_VALID":`Not valid yet`,"order.LAPSED":`No longer valid`,"order.UNKNOWN":`Not up to date`,"order.from.DRAW":`You won the draw!`,"order.from.WAITING_LIST":`Your turn came: this one is yours.`,"order.id":`Order {{id}}`,"order.usedAt":`Used on {{time}}`,"order.expiredHelp":`It was not paid in time, so it went back on sale.`,"order.lapsedHelp":`It was not used in time, so it was taken back.`,"order.refundDue":`The shop owes you a refund for this order.`,"order.qr":`QR code of your voucher`,"order.showAtTill":`Show this at the till.`,"order.showLater":`Show this at the till once it is valid.`,"order.unknownPayment":`Your link has expired, so this page cannot tell whether you have paid. Open the sale from the shop again before you pay.`,"order.unknownUse":`Your link has expired, so this page cannot tell whether the code has been used or cancelled since.`,"pay.timeLeft":`Time left to pay`,"pay.by":`Pay by {{time}}`,"pay.timeUp":`The time to pay is up.`,"pay.now":`Pay {{amount}}`,"pay.help":`Your code appears here once the payment arrives.`,"pay.atShop":`Pay {{amount}} at the shop, quoting the order number. Your code then appears here.`,"cancel.ask":`Cancel this order`,"cancel.keep":`Keep this order`,"cancel.warning":`The voucher goes back on sale, and someone else may take it.`,"cancel.confirm":`Yes, cancel it`,"return.ask":`Return for a refund`,"return.keep":`Keep this voucher`,"return.warning":`Your code stops working, and the shop refunds what you paid. Someone else may take the voucher.`,"return.confirm":`Yes, return it`,"leaveDraw.ask":`Leave the draw`,"leaveDraw.keep":`Stay in the draw`,"leaveDraw.warning":`You will not be in the draw, unless you enter again before it is made.`,"leaveDraw.confirm":`Yes, leave the draw`,"leaveList.ask":`Give up my place`,"leaveList.keep":`Keep my place`,"leaveList.warning":`You cannot get this place back. If you can join again, you start at the end of the line.`,"leaveList.confirm":`Yes, give it up`,"draw.title":`How the draw is kept fair`,"draw.how":`Entering early gives no advantage. A secret seed, fixed when the sale was published, ranks all entries, lowest first. It is shown after the draw, so that anyone can check it against the commitment.`,"draw.commitment":`Commitment (SHA-256 of the seed)`,"draw.seed":`Seed`,"draw.seedHidden":`Secret until the draw is over.`,"draw.ranking":`Ranking`,"refusal.NOT_FOUND":`This is no longer available.`,"refusal.NOT_STARTED":`The sale has not opened yet.`,"refusal.ENDED":`Sorry, the sale is over.`,"refusal.PAUSED":`The shop has paused the sale. Try again when it goes on.`,"refusal.NOT_INVITED":`This sale is for invited buyers, and your account is not on the list.`,"refusal.LIMIT_REACHED":`You already have as many as one person may.`,"refusal.DRAW_ONLY":`This voucher goes by a draw. Enter the draw for a chance to get it.`,"refusal.SOLD_OUT":`Sorry, the last one has just gone.`,"refusal.IN_PROGRESS":`An earlier request of yours is still running. It is safe to try again.`,"refusal.BUSY":`It is too busy right now. It is safe to try again.`,"refusal.RATE_LIMITED":`That was too many requests. Wait a moment, then try again.`,"refusal.UNAVAILABLE":`The shop did not answer. It is safe to try again: nothing is done twice.`,"refusal.OFFLINE":`The shop could not be reached. Check your connection and try again: nothing is done twice.`,"refusal.INVALID_STATE":`That is no longer possible: things have changed in the meantime.`,"refusal.ALREADY_REDEEMED":`This voucher has already been used.`,"refusal.FORBIDDEN":`Your link does not allow this. Open the sale from the shop again.`,"refusal.UNAUTHENTICATED":`Your link has expired or is not valid. Open the sale from the shop again; your vouchers are safe.`,"refusal.INTERNAL":`Something went wrong. It is safe to try again.`},"./zh.json":{"page.title":`限时抢购`,"page.loading":`正在加载活动…`,"page.notFound":`找不到这个活动`,"page.notFoundHelp":`活动可能尚未发布。请检查链接，或联系商家。`,"page.noSale":`此链接没有指明活动`,"page.noSaleHelp":`链接可能不完整。请打开商家提供的完整链接。`,"page.busy":`当前人数较多，页面会自动重试，无需刷新。`,"page.failed":`活动加载失败`,"page.failedHelp":`请检查网络连接。`,"page.retrying":`页面会自动重试。`,"page.stale":`连接已断开，显示的库存可能不是最新的。正在重新连接…`,"page.retry":`重试`,"page.buyer":`当前用户：{{id}}`,"page.language":`语言`,"page.dark":`深色主题`,"page.invitedOnly":`仅限受邀用户`,"page.signedOut":`如需参与，请先登录商家，再通过商家提供的链接打开本页。`,"phase.draft":`草稿预览`,"phase.upcoming":`即将开始`,"phase.entering":`抽签报名中`,"phase.drawing":`正在抽签`,"phase.selling":`活动进行中`,"phase.paused":`已暂停`,"phase.ended":`已结束`,"countdown.opens":`距开始`,"countdown.draw":`距抽签`,"countdown.ends":`距结束`,"countdown.days":`天`,"countdown.hours":`时`,"countdown.minutes":`分`,"countdown.seconds":`秒`,"offers.title":`本场优惠券`,"offers.live":`实时库存`,"offers.none":`本活动暂无优惠券。`,"offers.allGone":`已全部抢光。如有订单取消或未按时支付，可能会再有余量。`,"offers.checkAgain":`再看看`,"offers.free":`免费`,"offers.worth":`面值 {{amount}}`,"offers.left":`剩余 {{left, number}} / {{stock, number}}`,"offers.limit":`每人限 {{limit, number}} 张`,"valid.from":`生效时间：{{time}}`,"valid.until":`有效期至：{{time}}`,"valid.untilAtLatest":`最晚有效至 {{time}}`,"valid.days_other":`领取后 {{count}} 天内有效（含当天）`,"valid.daysFromPayment_other":`付款后 {{count}} 天内有效（含当天）`,"valid.hours":`可用时段：{{hours}}`,"valid.hoursInZone":`可用时段：{{hours}}（{{zone}} 时间）`,"valid.minimumSpend":`消费满 {{amount}} 可用`,"valid.refundedWhenLapsed":`过期未使用可获退款`,"valid.returnedWhenLapsed":`过期未使用将被收回`,"valid.mayReturn":`有效期内未使用可随时退`,"step.buy":`立即抢购`,"step.claim":`免费领取`,"step.enterDraw":`参加抽签`,"step.joinList":`加入候补`,"step.atLimit":`已达限购数量`,"step.showWin":`查看我的优惠券`,"step.soldOut":`已抢光`,"step.draft":`尚未发布`,"step.upcoming":`尚未开始`,"step.drawing":`正在抽签…`,"step.paused":`暂停中`,"step.ended":`活动已结束`,"action.working":`请稍候…`,"action.crowded":`当前人数较多，正在为您自动重试，不会重复提交。`,"action.offline":`网络连接中断，正在为您自动重试，不会重复提交。`,"queue.entered":`您已参加抽签，结果将显示在这里。`,"queue.position":`您目前排在候补第 {{position, number}} 位。轮到您时，优惠券会显示在这里。`,"queue.positionAfterDraw":`抽签已结束。您目前排在候补第 {{position, number}} 位。轮到您时，优惠券会显示在这里。`,"queue.closed":`候补已结束，您未获得优惠券。`,"mine.title":`我的优惠券`,"mine.failed":`暂时无法更新您的优惠券。`,"mine.announceWin":`您获得了{{title}}。`,"order.PENDING":`待支付`,"order.CONFIRMED":`可使用`,"order.REDEEMED":`已使用`,"order.CANCELLED":`已取消`,"order.EXPIRED":`已超时`,"order.NOT_YET_VALID":`尚未生效`,"order.LAPSED":`已过有效期`,"order.UNKNOWN":`状态待更新`,"order.from.DRAW":`恭喜您中签！`,"order.from.WAITING_LIST":`候补成功，这张券归您了！`,"order.id":`订单号 {{id}}`,"order.usedAt":`使用时间：{{time}}`,"order.expiredHelp":`未在限定时间内支付，优惠券已被释放。`,"order.lapsedHelp":`未在有效期内使用，优惠券已被收回。`,"order.refundDue":`商家将为此订单向您退款。`,"order.qr":`优惠券二维码`,"order.showAtTill":`请在收银台出示此券码。`,"order.showLater":`生效后请在收银台出示此券码。`,"order.unknownPayment":`链接已过期，本页无法确认您是否已支付。请先从商家重新进入，再决定是否支付。`,"order.unknownUse":`链接已过期，本页无法确认此券码之后是否已被使用或取消。`,"pay.timeLeft":`剩余支付时间`,"pay.by":`请在 {{time}} 前支付`,"pay.timeUp":`支付时间已到。`,"pay.now":`支付 {{amount}}`,"pay.help":`支付到账后，券码将显示在这里。`,"pay.atShop":`请凭订单号向商家支付 {{amount}}，到账后券码将显示在这里。`,"cancel.ask":`取消订单`,"cancel.keep":`保留订单`,"cancel.warning":`取消后优惠券将被释放，可能被他人抢走。`,"cancel.confirm":`确认取消`,"return.ask":`退券退款`,"return.keep":`保留优惠券`,"return.warning":`券码将失效，商家会退还已付款项。该券可能被他人购得。`,"return.confirm":`确认退券`,"leaveDraw.ask":`退出抽签`,"leaveDraw.keep":`继续参加抽签`,"leaveDraw.warning":`退出后将不参与抽签，除非您在开奖前重新报名。`,"leaveDraw.confirm":`确认退出抽签`,"leaveList.ask":`退出候补`,"leaveList.keep":`保留候补位置`,"leaveList.warning":`退出后无法恢复当前位置。即使可以再次加入，也将排在队尾。`,"leaveList.confirm":`确认退出候补`,"draw.title":`抽签如何保证公平`,"draw.how":`报名先后不影响结果。活动发布时即已确定一个保密的随机种子，所有报名按它算出的值从小到大排序。抽签后种子公开，任何人都可以用承诺值核对。`,"draw.commitment":`承诺值（种子的 SHA-256）`,"draw.seed":`随机种子`,"draw.seedHidden":`抽签结束后公开。`,"draw.ranking":`排序依据`,"refusal.NOT_FOUND":`该内容已不存在。`,"refusal.NOT_STARTED":`活动尚未开始。`,"refusal.ENDED":`很抱歉，活动已结束。`,"refusal.PAUSED":`商家已暂停活动，请在恢复后重试。`,"refusal.NOT_INVITED":`本活动仅限受邀用户，您的账号不在名单中。`,"refusal.LIMIT_REACHED":`您已达到每人限购数量。`,"refusal.DRAW_ONLY":`这张券通过抽签发放，请参加抽签。`,"refusal.SOLD_OUT":`很抱歉，刚刚被抢光了。`,"refusal.IN_PROGRESS":`您的上一个请求仍在处理中，可以放心重试。`,"refusal.BUSY":`当前人数过多，可以放心重试。`,"refusal.RATE_LIMITED":`请求过于频繁，请稍后重试。`,"refusal.UNAVAILABLE":`商家暂无响应。可以放心重试，不会重复提交。`,"refusal.OFFLINE":`无法连接商家。请检查网络后重试，不会重复提交。`,"refusal.INVALID_STATE":`状态已发生变化，无法进行此操作。`,"refusal.ALREADY_REDEEMED":`这张券已被使用。`,"refusal.FORBIDDEN":`当前链接无权进行此操作，请从商家重新进入。`,"refusal.UNAUTHENTICATED":`链接已过期或无效，请从商家重新进入。您的优惠券不受影响。`,"refusal.INTERNAL":`出了点问题，可以放心重试。`}}));function y(){let{t}=e();return(e,n)=>t(e,{...n})}function b({amount:e}){return Number(e)===0}function x(){let{language:t}=e().i18n;return{money:e=>d(e,t),duration:e=>f(e,t),time(e){return new Date(e).toLocaleString(t,{year:`numeric`,month:`short`,day:`numeric`,hour:`numeric`,minute:`2-digit`,timeZoneName:`short`})}}}var te=6e4,ne=2e3,S={AT_ONCE:1,SOON:1.5,STEADY:2,SLOW:5,SLOWER:10,SELDOM:30,RARE:60};function C(e){return e*(.5+Math.random())}function w(e){return C(e*ne)}function re(e){return Math.min(e,te)*(1+Math.random()/2)}var ie=15e3,T=class extends Error{code;retryAfterMs;constructor(e,t=0){super(e),this.code=e,this.retryAfterMs=t}};function E(e){return e instanceof T?e.code:`INTERNAL`}function D(e){return e instanceof T?e.retryAfterMs:0}function O(e,t,n){return ae(`/graphql`,{method:`POST`,headers:{"Content-Type":`application/json`,...n&&{Authorization:`Bearer ${n}`}},body:JSON.stringify({query:e.toString(),variables:t})})}async function ae(e,t){let n=await fetch(e,{...t,signal:AbortSignal.timeout(ie)}).catch(()=>{throw new T(`OFFLINE`)});{let e=n.headers.get(`X-Poll-After-Ms`);Number(e)>0&&(ne=Math.min(Number(e),te))}let r=await n.json().catch(()=>null);if(r?.data&&!r.errors?.length)return r.data;let i=r?.errors?.[0]?.extensions,a=n.status===429?`RATE_LIMITED`:r?.errors?`INTERNAL`:`UNAVAILABLE`,o=Number(n.headers.get(`Retry-After`))||0;throw new T(i?.code??a,i?.retryAfterMs??o*1e3)}var k=null,oe=Date.now(),se=new Set;function ce(e,t,n){let r=Date.parse(e)-n,i=Date.parse(e)-t;(k===null||k<r||k>i)&&(k=r),le()}function A(){return Date.now()+(k??0)}function le(){oe=A(),se.forEach(e=>e())}function ue(e){let t=()=>{le(),n=setTimeout(t,1e3-A()%1e3)},n=setTimeout(t);return se.add(e),()=>{se.delete(e),clearTimeout(n)}}function de(e,t){let n=Math.max(0,Math.ceil((Date.parse(e)-t)/1e3));return{total:n,days:Math.floor(n/86400),hours:Math.floor(n/3600)%24,minutes:Math.floor(n/60)%60,seconds:n%60}}var j=class extends String{__apiType;value;__meta__;constructor(e,t){super(e),this.value=e,this.__meta__=t}toString(){return this.value}};new j(`
    fragment Stock on Voucher {
  id
  status
  stock
  remaining
  openQueue
  startsAt
  endsAt
  perBuyerLimit
  price {
    amount
    currency
  }
}
    `,{fragmentName:`Stock`}),new j(`
    fragment Offer on Voucher {
  ...Stock
  title
  description
  validFrom
  validUntil
  merchant {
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
  price {
    amount
    currency
  }
}`,{fragmentName:`Offer`}),new j(`
    fragment SaleCampaign on Campaign {
  id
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
  timeZone
  vouchers {
    ...Offer
  }
}
    fragment Offer on Voucher {
  ...Stock
  title
  description
  validFrom
  validUntil
  merchant {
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
  price {
    amount
    currency
  }
}`,{fragmentName:`SaleCampaign`}),new j(`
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
    `,{fragmentName:`MyOrder`}),new j(`
    fragment MyEntry on Entry {
  status
  position
  order {
    id
  }
}
    `,{fragmentName:`MyEntry`}),new j(`
    fragment Refusal on UserError {
  code
  retryAfterMs
}
    `,{fragmentName:`Refusal`}),new j(`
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
}`,{fragmentName:`QueueResult`});var M=new j(`
    query Sale($id: ID!) {
  serverTime
  campaign(id: $id) {
    ...SaleCampaign
  }
}
    fragment SaleCampaign on Campaign {
  id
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
  timeZone
  vouchers {
    ...Offer
  }
}
fragment Offer on Voucher {
  ...Stock
  title
  description
  validFrom
  validUntil
  merchant {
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
  price {
    amount
    currency
  }
}`),et=new j(`
    query ServerTime {
  serverTime
}
    `),tt=new j(`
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
  price {
    amount
    currency
  }
}`),nt=new j(`
    query MyOrders($campaignId: ID!, $after: String, $withEntries: Boolean! = false) {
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
fragment MyEntry on Entry {
  status
  position
  order {
    id
  }
}`),rt=new j(`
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
}`),it=new j(`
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
}`),at=new j(`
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
}`),ot=new j(`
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
}`);function st({status:e,validFrom:t,validUntil:n},r,i=!0){return e===`PENDING`&&!i?`UNKNOWN`:e===`CONFIRMED`?n&&r>=Date.parse(n)?`LAPSED`:t&&r<Date.parse(t)?`NOT_YET_VALID`:i?`CONFIRMED`:`UNKNOWN`:e}function N(e,t){return[`PENDING`,`CONFIRMED`,`NOT_YET_VALID`].includes(st(e,t))}function P({status:e}){return e===`CANCELLED`||e===`EXPIRED`}function ct(e,t){return(e.source===`DRAW`||e.source===`WAITING_LIST`)&&N(e,t)}function F(e){return e.vouchers[0]??e}function lt(e,t){let{status:n}=e.vouchers.find(e=>!I(e))??e.vouchers[0]??e,{startsAt:r,endsAt:i}=F(e);return n===`DRAFT`?`draft`:n===`ENDED`||t>=Date.parse(i)?`ended`:n===`PAUSED`?`paused`:t<Date.parse(r)?`upcoming`:!e.drawAt||e.drawSeed?`selling`:e.vouchers.length>0&&e.vouchers.every(ut)||t>=Date.parse(e.drawAt)?`drawing`:`entering`}function I({status:e}){return e===`ENDED`}function ut({status:e,openQueue:t}){return e!==`SCHEDULED`&&t!==`DRAW`}function L(e){return e.status===`SOLD_OUT`||e.remaining===0}function R({vouchers:e},t){return t===`selling`&&e.length>0&&e.every(e=>L(e)||I(e))}function dt(e,t,n,r,i){return I(n)?`ended`:t===`ended`||t===`drawing`?t:i?.status===`WAITING`?i.position===null?`leaveDraw`:`leaveList`:t===`entering`?`enterDraw`:t===`selling`?r.filter(e=>e.voucher.id===n.id&&!P(e)).length>=n.perBuyerLimit?`atLimit`:L(n)?e.waitingList||n.openQueue===`WAITING_LIST`?`joinList`:`soldOut`:`buy`:t}function en({campaign:e,serverTime:t},n){if(!e)return null;let r=e.vouchers.map(e=>{let r=n[e.id];return r&&r.asOf>=Date.parse(t)?{...e,...r.stock}:e});return{...e,vouchers:r}}function tn(e){return document.addEventListener(`visibilitychange`,e),()=>document.removeEventListener(`visibilitychange`,e)}function nn(){return h.useSyncExternalStore(tn,()=>!document.hidden)}var rn=2e4,an=1e4,on=1e4;function sn(e,{onStock:t,onEnd:n}){let r,i=!1,a=s({url:`${location.origin.replace(/^http/,`ws`)}/graphql`,retryAttempts:0,keepAlive:rn,on:{ping:e=>{e||(r=setTimeout(()=>a.terminate(),an))},pong:()=>clearTimeout(r)}});function o(){i=!0,clearTimeout(r),Promise.resolve(a.dispose()).catch(()=>void 0)}function c(){i||(o(),n())}return a.subscribe({query:tt.toString(),variables:{campaignId:e}},{next:({data:e})=>{e?i||t(e.saleChanged.vouchers):c()},error:c,complete:c}),o}function cn(e,t,n){let[r,i]=h.useState(!1),a=nn(),o=h.useEffectEvent(e=>{i(!0),n.onStock(e)}),s=h.useEffectEvent(()=>{i(!1),n.onEnd()});return h.useEffect(()=>{if(t===null||!a)return;let n,r=S.SELDOM,i=()=>{n=sn(e,{onStock:e=>{r=S.AT_ONCE,o(e)},onEnd:()=>{s(),l=setTimeout(i,w(r)),r=Math.min(r*2,S.SELDOM)}})},c=Date.parse(t)+C(on)-A(),l=setTimeout(i,Math.max(c,w(S.AT_ONCE)));return()=>{clearTimeout(l),n?.(),s()}},[e,t,a]),r}function ln(e,t){let[n,r]=h.useState(null),i=h.useRef(0),a=nn(),o=h.useCallback(()=>e().then(()=>r({failure:null,retryAfterMs:0}),e=>{i.current=performance.now()+D(e),r({failure:E(e),retryAfterMs:D(e)})}),[e]),s=h.useCallback(async()=>{performance.now()>=i.current&&await o()},[o]);h.useEffect(()=>{if(!a)return;let e=()=>void s();return e(),addEventListener(`online`,e),()=>removeEventListener(`online`,e)},[s,a]);let c=n?.failure?S.STEADY:t;return h.useEffect(()=>{if(!a||!n||c===null)return;let e=setTimeout(()=>void o(),n.retryAfterMs>0?re(n.retryAfterMs):w(c));return()=>clearTimeout(e)},[o,n,c,a]),{failure:n?.failure??null,refresh:s}}async function un(e){let t=await function(e,t){let n=e.toString().trim().replace(/\s+/g,` `);return ae(`/graphql/public?${new URLSearchParams({query:n,variables:JSON.stringify(t)}).toString()}`,{})}(M,{id:e});return t.campaign?t:O(M,{id:e})}function dn(e,t,n){return t===`ended`||R(e,t)?null:t===`draft`||n?S.RARE:t===`upcoming`||t===`entering`?S.SLOW:t===`drawing`?S.SOON:S.STEADY}function er(e){let[t,n]=h.useState(),[r,i]=h.useState({}),a=h.useSyncExternalStore(ue,()=>oe),o=h.useCallback(e=>{ce(e.serverTime,-1/0,Date.now()),n(t=>t&&Date.parse(t.serverTime)>Date.parse(e.serverTime)?t:e)},[]),s=h.useCallback(async()=>{try{o(await un(e))}catch(e){if(E(e)!==`INVALID_INPUT`)throw e;n(null)}},[e,o]),c=t&&en(t,r),l=c?lt(c,a):null,u=cn(e,c&&(l===`selling`||l===`paused`)&&!R(c,l)&&a>=Date.parse(F(c).startsAt)?F(c).startsAt:null,{onStock:e=>i(function(e){return Object.fromEntries(e.map(e=>[e.id,{stock:e,asOf:1/0}]))}(e)),onEnd:()=>i(e=>function(e,t){return Object.fromEntries(Object.entries(e).map(([e,n])=>[e,n&&{...n,asOf:Math.min(n.asOf,t)}]))}(e,A()))}),d=c?.vouchers.length===Object.keys(r).length&&c.vouchers.every(({id:e})=>r[e]),{failure:f,refresh:p}=ln(s,c&&l?dn(c,l,u&&d):null);return{campaign:c,phase:l,now:a,live:u,failure:u?null:f,refresh:p,refreshUncached:()=>O(M,{id:e}).then(o,p),markSoldOut(e){i(t=>t[e]?.asOf===1/0?t:{...t,[e]:{stock:{status:`SOLD_OUT`},asOf:A()}})}}}var z=n();function tr({campaign:e,phase:t}){let{startsAt:n,endsAt:r}=F(e);return t===`upcoming`?[`countdown.opens`,n]:t===`entering`&&e.drawAt?[`countdown.draw`,e.drawAt]:t===`selling`?[`countdown.ends`,r]:null}function nr(e){let{campaign:t,phase:n,now:r}=e,i=y(),a=tr(e);return z.jsxs(`div`,{className:`hero-body`,children:[z.jsxs(`div`,{children:[z.jsxs(`p`,{className:`badges`,children:[z.jsx(`span`,{className:`badge`,"data-phase":n,role:`status`,children:i(`phase.${n}`)}),t.invitedOnly&&z.jsx(`span`,{className:`badge`,children:i(`page.invitedOnly`)})]}),z.jsx(`h1`,{children:t.name}),t.description&&z.jsx(`p`,{className:`lede`,children:t.description})]}),a&&z.jsx(rr,{label:i(a[0]),until:a[1],now:r})]})}function rr({label:e,until:t,now:n}){let r=y(),i=x(),a=de(t,n),o=[`days`,`hours`,`minutes`,`seconds`].slice(a.days>0?0:1);return z.jsxs(`div`,{className:`countdown`,role:`timer`,"aria-label":e,children:[z.jsx(`p`,{className:`countdown-label`,children:e}),z.jsx(`div`,{className:`tiles`,children:o.map(e=>z.jsxs(`div`,{className:`tile`,children:[z.jsx(`b`,{children:String(a[e]).padStart(2,`0`)}),` `,z.jsx(`span`,{children:r(`countdown.${e}`)})]},e))}),z.jsx(`time`,{dateTime:t,children:i.time(t)})]})}function B({text:e,button:t,onPress:n}){let r=y();return z.jsxs(`div`,{className:`notice`,role:`status`,children:[z.jsx(`p`,{children:e}),z.jsx(`button`,{type:`button`,className:`button quiet`,onClick:()=>void n(),children:t??r(`page.retry`)})]})}var ir=h.createContext(null);function V(){let e=h.use(ir);if(!e)throw Error(`useShop is used outside <Shop>`);return e}var ar=50,or=6e5,sr=40,cr=300;async function lr(e){let t=Date.now(),n=await e();return ce(n.serverTime,t,Date.now()),n}async function ur(e,t,n){let r=await lr(()=>O(nt,{campaignId:e,withEntries:t},n)),i=Object.fromEntries(r.campaign?.vouchers.map(e=>[e.id,e.myEntry])??[]),a=[...r.orders.nodes];for(let t=1;r.orders.pageInfo.hasNextPage&&t<sr;t++)r=await O(nt,{campaignId:e,after:r.orders.pageInfo.endCursor},n),a.push(...r.orders.nodes);return{orders:a,entries:i}}function dr(e,t){let n=new Map(e.map(e=>[e.id,e]));for(let e of t)e.version>=(n.get(e.id)?.version??0)&&n.set(e.id,e);return[...n.values()].sort((e,t)=>BigInt(e.id)<BigInt(t.id)?1:-1)}function ei(e,t,n,r){if(e.some(e=>e.status===`PENDING`)||Object.values(t).flatMap(e=>e?.order?.id??[]).some(t=>!e.some(e=>e.id===t)))return S.SOON;let i=(n===`entering`||n===`drawing`?[]:Object.values(t)).flatMap(e=>e?.status===`WAITING`?[e.position??0]:[]);return n!==`paused`&&i.some(e=>e<=ar)?S.SOON:e.some(e=>N(e,r))||e.some(e=>e.status===`CONFIRMED`&&e.returnWhenLapsed)?S.SLOW:i.length>0||e.some(e=>ti(e,r))?S.SLOWER:n===`upcoming`?S.RARE:null}function ti({status:e,expiresAt:t},n){return e===`EXPIRED`&&t!==null&&n<Date.parse(t)+or}function ni(e,t,n,r){let[i,a]=h.useState([]),[o,s]=h.useState({}),c=h.useRef(0),l=e.id,u=e.allocation===`DRAW`||e.waitingList,{startsAt:d}=F(e),{failure:f,refresh:p}=ln(h.useCallback(async()=>{if(!n)return;let e=c.current,t=Date.now();try{let t=await ur(l,u,n);a(e=>dr(e,t.orders)),c.current===e&&s(t.entries)}catch(e){if(E(e)===`UNAUTHENTICATED`)return r();throw e}Date.now()-t>cr&&A()<Date.parse(d)&&await lr(()=>O(et,{},n)).catch(()=>void 0)},[l,u,d,n,r]),n?ei(i,o,t,A()):null);return{orders:i,entries:o,failure:f,refresh:p,putOrder:e=>a(t=>dr(t,[e])),putEntry:(e,t)=>{c.current++,s(n=>({...n,[e]:t}))}}}function ri({commitment:e,seed:t}){let n=y();return z.jsxs(`section`,{"aria-labelledby":`draw`,children:[z.jsx(`h2`,{id:`draw`,children:n(`draw.title`)}),z.jsxs(`div`,{className:`card proof`,children:[z.jsx(`p`,{children:n(`draw.how`)}),z.jsxs(`dl`,{children:[z.jsx(`dt`,{children:n(`draw.commitment`)}),z.jsx(`dd`,{children:z.jsx(`code`,{children:e})}),z.jsx(`dt`,{children:n(`draw.seed`)}),z.jsx(`dd`,{children:t?z.jsx(`code`,{children:t}):n(`draw.seedHidden`)}),z.jsx(`dt`,{children:n(`draw.ranking`)}),z.jsx(`dd`,{children:z.jsx(`code`,{children:`HMAC-SHA256(seed, "<voucherId>:<buyerId>")`})})]})]})]})}var ii=200,ai=5e3,oi=new Set([`IN_PROGRESS`,`BUSY`,`UNAVAILABLE`,`RATE_LIMITED`,`OFFLINE`]);function si(e){return oi.has(e)}function ci(e){return C(Math.min(ii*2**(e-1),ai))}function li(e){return new Promise(t=>setTimeout(t,e))}async function H(e,t){for(let n=1;;n++)try{return await e()}catch(e){if(!si(E(e))||n===20)throw e;t?.(E(e));let r=D(e);await li(r>0?re(r):ci(n))}}function U(e,t){if(e)return e;throw new T(t[0]?.code??`INTERNAL`,t[0]?.retryAfterMs??0)}function ui(e){let[t,n]=h.useState(!1),[r,i]=h.useState(null),[a,o]=h.useState(null),s=h.useRef(!1);return{busy:t,retryingAfter:r,failure:a,run:async function(t){if(!s.current){s.current=!0,n(!0),o(null);try{await t(i)}catch(t){o(E(t)),e(E(t))}s.current=!1,n(!1),i(null)}},forgetFailure:()=>o(null)}}function di({action:e,quiet:t,onPress:n,children:r}){let i=y();return z.jsx(`button`,{type:`button`,className:t?`button quiet`:`button`,"aria-disabled":!n||e.busy,"data-busy":e.busy,onClick:n,children:e.busy?i(`action.working`):r})}function ea({action:{retryingAfter:e,failure:t}}){let n=y();return z.jsxs(z.Fragment,{children:[z.jsx(`p`,{className:`small`,role:`status`,children:e&&n(e===`OFFLINE`?`action.offline`:`action.crowded`)}),t&&t!==`UNAUTHENTICATED`&&z.jsx(`p`,{className:`refusal`,role:`alert`,children:n(function(e){let t=`refusal.${e}`;return v.exists(t)?t:`refusal.INTERNAL`}(t))})]})}function ta({texts:e,action:t,onConfirm:n}){let r=y(),[i,a]=h.useState(!1);return z.jsxs(z.Fragment,{children:[z.jsx(`button`,{type:`button`,className:`link`,"aria-expanded":i,onClick:()=>a(!i),children:r(i?`${e}.keep`:`${e}.ask`)}),i&&z.jsxs(z.Fragment,{children:[z.jsx(`p`,{className:`small`,children:r(`${e}.warning`)}),z.jsx(di,{action:t,quiet:!0,onPress:({detail:e})=>e<=1&&n(),children:r(`${e}.confirm`)})]})]})}function na({orderId:e,paid:t,onCancelled:n}){let{buyer:r,wallet:i,onFailure:a}=V(),o=ui(a);if(!r)return null;let s=()=>o.run(async t=>{let a=await H(async()=>{let{cancelOrder:t}=await O(it,{orderId:e},r.token);return U(t.order,t.userErrors)},t);n(),i.putOrder(a)});return z.jsxs(z.Fragment,{children:[z.jsx(ta,{texts:t?`return`:`cancel`,action:o,onConfirm:()=>void s()}),z.jsx(ea,{action:o})]})}var W=(e=>(e[e.Border=-1]=`Border`,e[e.Data=0]=`Data`,e[e.Function=1]=`Function`,e[e.Position=2]=`Position`,e[e.Timing=3]=`Timing`,e[e.Alignment=4]=`Alignment`,e))(W||{}),ra=[0,1],ia=[1,0],aa=[2,3],oa=[3,2],sa={L:ra,M:ia,Q:aa,H:oa},ca=/^\d*$/,la=/^[A-Z0-9 $%*+./:-]*$/,G=`0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:`,K=1,q=40,ua=3,da=3,J=40,eo=10,to=[[-1,7,10,15,20,26,18,20,24,30,18,20,24,26,30,22,24,28,30,28,28,28,28,30,30,26,28,30,30,30,30,30,30,30,30,30,30,30,30,30,30],[-1,10,16,26,18,24,16,18,22,22,26,30,22,22,24,24,28,28,26,26,26,26,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28],[-1,13,22,18,26,18,24,18,22,20,24,28,26,24,20,30,24,28,28,26,30,28,30,30,30,30,28,30,30,30,30,30,30,30,30,30,30,30,30,30,30],[-1,17,28,22,16,22,28,26,26,24,28,24,28,22,24,24,30,28,28,26,28,30,24,30,30,30,30,30,30,30,30,30,30,30,30,30,30,30,30,30,30]],no=[[-1,1,1,1,1,1,2,2,2,2,4,4,4,4,4,6,6,6,6,7,8,8,9,9,10,12,12,12,13,14,15,16,17,18,19,19,20,21,22,24,25],[-1,1,1,1,2,2,4,4,4,5,5,5,8,9,9,10,10,11,13,14,16,17,17,18,20,21,23,25,26,28,29,31,33,35,37,38,40,43,45,47,49],[-1,1,1,2,2,4,4,6,6,8,8,8,10,12,16,12,17,16,18,21,20,23,23,25,27,29,34,34,35,38,40,43,45,48,51,53,56,59,62,65,68],[-1,1,1,2,4,4,4,5,6,8,8,11,11,16,16,18,16,19,21,25,25,25,34,30,32,35,37,40,42,45,48,51,54,57,60,63,66,70,74,77,81]],ro=class{constructor(e,t,n,r){if(this.version=e,this.ecc=t,e<K||e>q)throw RangeError(`Version value out of range`);if(r<-1||r>7)throw RangeError(`Mask value out of range`);this.size=e*4+17;let i=Array.from({length:this.size}).fill(!1);for(let e=0;e<this.size;e++)this.modules.push(i.slice()),this.types.push(i.map(()=>0));this.drawFunctionPatterns();let a=this.addEccAndInterleave(n);if(this.drawCodewords(a),r===-1){let e=1e9;for(let t=0;t<8;t++){this.applyMask(t),this.drawFormatBits(t);let n=this.getPenaltyScore();n<e&&(r=t,e=n),this.applyMask(t)}}this.mask=r,this.applyMask(r),this.drawFormatBits(r)}size;mask;modules=[];types=[];getModule(e,t){return e>=0&&e<this.size&&t>=0&&t<this.size&&this.modules[t][e]}drawFunctionPatterns(){for(let e=0;e<this.size;e++)this.setFunctionModule(6,e,e%2==0,W.Timing),this.setFunctionModule(e,6,e%2==0,W.Timing);this.drawFinderPattern(3,3),this.drawFinderPattern(this.size-4,3),this.drawFinderPattern(3,this.size-4);let e=this.getAlignmentPatternPositions(),t=e.length;for(let n=0;n<t;n++)for(let r=0;r<t;r++)n===0&&r===0||n===0&&r===t-1||n===t-1&&r===0||this.drawAlignmentPattern(e[n],e[r]);this.drawFormatBits(0),this.drawVersion()}drawFormatBits(e){let t=this.ecc[1]<<3|e,n=t;for(let e=0;e<10;e++)n=n<<1^(n>>>9)*1335;let r=(t<<10|n)^21522;for(let e=0;e<=5;e++)this.setFunctionModule(8,e,X(r,e));this.setFunctionModule(8,7,X(r,6)),this.setFunctionModule(8,8,X(r,7)),this.setFunctionModule(7,8,X(r,8));for(let e=9;e<15;e++)this.setFunctionModule(14-e,8,X(r,e));for(let e=0;e<8;e++)this.setFunctionModule(this.size-1-e,8,X(r,e));for(let e=8;e<15;e++)this.setFunctionModule(8,this.size-15+e,X(r,e));this.setFunctionModule(8,this.size-8,!0)}drawVersion(){if(this.version<7)return;let e=this.version;for(let t=0;t<12;t++)e=e<<1^(e>>>11)*7973;let t=this.version<<12|e;for(let e=0;e<18;e++){let n=X(t,e),r=this.size-11+e%3,i=Math.floor(e/3);this.setFunctionModule(r,i,n),this.setFunctionModule(i,r,n)}}drawFinderPattern(e,t){for(let n=-4;n<=4;n++)for(let r=-4;r<=4;r++){let i=Math.max(Math.abs(r),Math.abs(n)),a=e+r,o=t+n;a>=0&&a<this.size&&o>=0&&o<this.size&&this.setFunctionModule(a,o,i!==2&&i!==4,W.Position)}}drawAlignmentPattern(e,t){for(let n=-2;n<=2;n++)for(let r=-2;r<=2;r++)this.setFunctionModule(e+r,t+n,Math.max(Math.abs(r),Math.abs(n))!==1,W.Alignment)}setFunctionModule(e,t,n,r=W.Function){this.modules[t][e]=n,this.types[t][e]=r}addEccAndInterleave(e){let t=this.version,n=this.ecc;if(e.length!==Q(t,n))throw RangeError(`Invalid argument`);let r=no[n[0]][t],i=to[n[0]][t],a=Math.floor(is(t)/8),o=r-a%r,s=Math.floor(a/r),c=[],l=as(i);for(let t=0,n=0;t<r;t++){let r=e.slice(n,n+s-i+(t<o?0:1));n+=r.length;let a=os(r,l);t<o&&r.push(0),c.push(r.concat(a))}let u=[];for(let e=0;e<c[0].length;e++)c.forEach((t,n)=>{(e!==s-i||n>=o)&&u.push(t[e])});return u}drawCodewords(e){if(e.length!==Math.floor(is(this.version)/8))throw RangeError(`Invalid argument`);let t=0;for(let n=this.size-1;n>=1;n-=2){n===6&&(n=5);for(let r=0;r<this.size;r++)for(let i=0;i<2;i++){let a=n-i,o=n+1&2?r:this.size-1-r;!this.types[o][a]&&t<e.length*8&&(this.modules[o][a]=X(e[t>>>3],7-(t&7)),t++)}}}applyMask(e){if(e<0||e>7)throw RangeError(`Mask value out of range`);for(let t=0;t<this.size;t++)for(let n=0;n<this.size;n++){let r;switch(e){case 0:r=(n+t)%2==0;break;case 1:r=t%2==0;break;case 2:r=n%3==0;break;case 3:r=(n+t)%3==0;break;case 4:r=(Math.floor(n/3)+Math.floor(t/2))%2==0;break;case 5:r=n*t%2+n*t%3==0;break;case 6:r=(n*t%2+n*t%3)%2==0;break;case 7:r=((n+t)%2+n*t%3)%2==0;break;default:throw Error(`Unreachable`)}!this.types[t][n]&&r&&(this.modules[t][n]=!this.modules[t][n])}}getPenaltyScore(){let e=0;for(let t=0;t<this.size;t++){let n=!1,r=0,i=[0,0,0,0,0,0,0];for(let a=0;a<this.size;a++)this.modules[t][a]===n?++r===5?e+=ua:r>5&&e++:(this.finderPenaltyAddHistory(r,i),n||(e+=this.finderPenaltyCountPatterns(i)*J),n=this.modules[t][a],r=1);e+=this.finderPenaltyTerminateAndCount(n,r,i)*J}for(let t=0;t<this.size;t++){let n=!1,r=0,i=[0,0,0,0,0,0,0];for(let a=0;a<this.size;a++)this.modules[a][t]===n?++r===5?e+=ua:r>5&&e++:(this.finderPenaltyAddHistory(r,i),n||(e+=this.finderPenaltyCountPatterns(i)*J),n=this.modules[a][t],r=1);e+=this.finderPenaltyTerminateAndCount(n,r,i)*J}for(let t=0;t<this.size-1;t++)for(let n=0;n<this.size-1;n++){let r=this.modules[t][n];r===this.modules[t][n+1]&&r===this.modules[t+1][n]&&r===this.modules[t+1][n+1]&&(e+=da)}let t=0;for(let e of this.modules)t=e.reduce((e,t)=>e+ +!!t,t);let n=this.size*this.size,r=Math.ceil(Math.abs(t*20-n*10)/n)-1;return e+=r*eo}getAlignmentPatternPositions(){if(this.version===1)return[];{let e=Math.floor(this.version/7)+2,t=this.version===32?26:Math.ceil((this.version*4+4)/(e*2-2))*2,n=[6];for(let r=this.size-7;n.length<e;r-=t)n.splice(1,0,r);return n}}finderPenaltyCountPatterns(e){let t=e[1],n=t>0&&e[2]===t&&e[3]===t*3&&e[4]===t&&e[5]===t;return(n&&e[0]>=t*4&&e[6]>=t?1:0)+(n&&e[6]>=t*4&&e[0]>=t?1:0)}finderPenaltyTerminateAndCount(e,t,n){return e&&(this.finderPenaltyAddHistory(t,n),t=0),t+=this.size,this.finderPenaltyAddHistory(t,n),this.finderPenaltyCountPatterns(n)}finderPenaltyAddHistory(e,t){t[0]===0&&(e+=this.size),t.pop(),t.unshift(e)}};function Y(e,t,n){if(t<0||t>31||e>>>t)throw RangeError(`Value out of range`);for(let r=t-1;r>=0;r--)n.push(e>>>r&1)}function X(e,t){return!!(e>>>t&1)}var Z=class{constructor(e,t,n){if(this.mode=e,this.numChars=t,this.bitData=n,t<0)throw RangeError(`Invalid argument`);this.bitData=n.slice()}getData(){return this.bitData.slice()}},io=[1,10,12,14],ao=[2,9,11,13],oo=[4,8,16,16];function so(e,t){return e[Math.floor((t+7)/17)+1]}function co(e){let t=[];for(let n of e)Y(n,8,t);return new Z(oo,e.length,t)}function lo(e){if(!es(e))throw RangeError(`String contains non-numeric characters`);let t=[];for(let n=0;n<e.length;){let r=Math.min(e.length-n,3);Y(Number.parseInt(e.substring(n,n+r),10),r*3+1,t),n+=r}return new Z(io,e.length,t)}function uo(e){if(!ts(e))throw RangeError(`String contains unencodable characters in alphanumeric mode`);let t=[],n=0;for(;n+2<=e.length;n+=2){let r=G.indexOf(e.charAt(n))*45;r+=G.indexOf(e.charAt(n+1)),Y(r,11,t)}return n<e.length&&Y(G.indexOf(e.charAt(n)),6,t),new Z(ao,e.length,t)}function es(e){return ca.test(e)}function ts(e){return la.test(e)}function ns(e,t){let n=0;for(let r of e){let e=so(r.mode,t);if(r.numChars>=1<<e)return 1/0;n+=4+e+r.bitData.length}return n}function rs(e){e=encodeURI(e);let t=[];for(let n=0;n<e.length;n++)e.charAt(n)===`%`?(t.push(Number.parseInt(e.substring(n+1,n+3),16)),n+=2):t.push(e.charCodeAt(n));return t}function is(e){if(e<K||e>q)throw RangeError(`Version number out of range`);let t=(16*e+128)*e+64;if(e>=2){let n=Math.floor(e/7)+2;t-=(25*n-10)*n-55,e>=7&&(t-=36)}return t}function Q(e,t){return Math.floor(is(e)/8)-to[t[0]][e]*no[t[0]][e]}function as(e){if(e<1||e>255)throw RangeError(`Degree out of range`);let t=[];for(let n=0;n<e-1;n++)t.push(0);t.push(1);let n=1;for(let r=0;r<e;r++){for(let e=0;e<t.length;e++)t[e]=ss(t[e],n),e+1<t.length&&(t[e]^=t[e+1]);n=ss(n,2)}return t}function os(e,t){let n=t.map(e=>0);for(let r of e){let e=r^n.shift();n.push(0),t.forEach((t,r)=>n[r]^=ss(t,e))}return n}function ss(e,t){if(e>>>8||t>>>8)throw RangeError(`Byte out of range`);let n=0;for(let r=7;r>=0;r--)n=n<<1^(n>>>7)*285,n^=(t>>>r&1)*e;return n}function cs(e,t,n=1,r=40,i=-1,a=!0){if(!(K<=n&&n<=r&&r<=q)||i<-1||i>7)throw RangeError(`Invalid value`);let o,s;for(o=n;;o++){let n=Q(o,t)*8,i=ns(e,o);if(i<=n){s=i;break}if(o>=r)throw RangeError(`Data too long`)}for(let e of[ia,aa,oa])a&&s<=Q(o,e)*8&&(t=e);let c=[];for(let t of e){Y(t.mode[0],4,c),Y(t.numChars,so(t.mode,o),c);for(let e of t.getData())c.push(e)}let l=Q(o,t)*8;Y(0,Math.min(4,l-c.length),c),Y(0,(8-c.length%8)%8,c);for(let e=236;c.length<l;e^=253)Y(e,8,c);let u=Array.from({length:Math.ceil(c.length/8)},()=>0);return c.forEach((e,t)=>u[t>>>3]|=e<<7-(t&7)),new ro(o,t,u,i)}function ls(e,t){let{ecc:n=`L`,boostEcc:r=!1,minVersion:i=1,maxVersion:a=40,maskPattern:o=-1,border:s=1}=t||{},c=typeof e==`string`?e===``?[]:es(e)?[lo(e)]:ts(e)?[uo(e)]:[co(rs(e))]:Array.isArray(e)?[co(e)]:void 0;if(!c)throw Error(`uqr only supports encoding string and binary data, but got: ${typeof e}`);let l=cs(c,sa[n],i,a,o,r),u=us({version:l.version,maskPattern:l.mask,size:l.size,data:l.modules,types:l.types},s);return t?.invert&&(u.data=u.data.map(e=>e.map(e=>!e))),t?.onEncoded?.(u),u}function us(e,t=1){if(!t)return e;let{size:n}=e,r=n+t*2;e.size=r,e.data.forEach(e=>{for(let n=0;n<t;n++)e.unshift(!1),e.push(!1)});for(let n=0;n<t;n++)e.data.unshift(Array.from({length:r},e=>!1)),e.data.push(Array.from({length:r},e=>!1));let i=W.Border;e.types.forEach(e=>{for(let n=0;n<t;n++)e.unshift(i),e.push(i)});for(let n=0;n<t;n++)e.types.unshift(Array.from({length:r},e=>i)),e.types.push(Array.from({length:r},e=>i));return e}var ds=4;function ec({code:e,hint:t}){let n=y(),{size:r,path:i}=h.useMemo(()=>{let t=ls(e,{ecc:`M`,border:ds}),n=t.data.flatMap((e,t)=>e.map((e,n)=>e?`M${n} ${t}h1v1h-1z`:``));return{size:t.size,path:n.join(``)}},[e]);return z.jsxs(`div`,{className:`code`,children:[z.jsxs(`svg`,{viewBox:`0 0 ${r} ${r}`,role:`img`,"aria-label":n(`order.qr`),shapeRendering:`crispEdges`,children:[z.jsx(`rect`,{width:r,height:r,fill:`#fff`}),z.jsx(`path`,{d:i,fill:`#000`})]}),z.jsx(`code`,{translate:`no`,children:e}),z.jsx(`p`,{className:`small`,children:t})]})}function tc(e,t){try{let n=new URL((e??``).replaceAll(`{orderId}`,t));return n.protocol===`https:`||n.protocol===`http:`?n.href:null}catch{return null}}var nc=e=>String(e).padStart(2,`0`);function rc({order:e}){let t=y(),n=x(),{campaign:r,now:i}=V(),a=e.expiresAt??r.endsAt,o=de(a,i),s=tc(r.checkoutUrl,e.id),c=n.money(e.price);if(o.total===0)return z.jsx(`p`,{className:`standing`,children:t(`pay.timeUp`)});let l=o.days>0||o.hours>0;return z.jsxs(z.Fragment,{children:[z.jsxs(`p`,{className:`pay-timer`,role:`timer`,children:[z.jsx(`span`,{children:t(`pay.timeLeft`)}),` `,z.jsx(`b`,{children:l?n.duration(o.total):`${nc(o.minutes)}:${nc(o.seconds)}`})]}),l&&z.jsx(`p`,{className:`small`,children:t(`pay.by`,{time:n.time(a)})}),s&&z.jsx(`a`,{className:`button`,href:s,rel:`noreferrer`,children:t(`pay.now`,{amount:c})}),z.jsx(`p`,{className:`small`,children:s?t(`pay.help`):t(`pay.atShop`,{amount:c})})]})}function ic({of:t}){let n=y(),r=x(),{language:i}=e().i18n,{campaign:a}=V(),{validFrom:o,validUntil:s,validDays:c,minimumSpend:l}=t,u=!b(t.price),d=`timeZone`in t&&t.timeZone||a.timeZone,f=d!==Intl.DateTimeFormat().resolvedOptions().timeZone,m=c!==null&&`code`in t&&t.code!==null,h=s&&m?new Date(Date.parse(s)-1).toISOString():s,g=p(t.hours,i).join(`; `);return[l&&n(`valid.minimumSpend`,{amount:r.money(l)}),o&&n(`valid.from`,{time:r.time(o)}),c!==null&&!m&&n(u?`valid.daysFromPayment`:`valid.days`,{count:c}),h&&n(c!==null&&!m?`valid.untilAtLatest`:`valid.until`,{time:r.time(h)}),g&&(f?n(`valid.hoursInZone`,{hours:g,zone:d}):n(`valid.hours`,{hours:g})),t.returnWhenLapsed&&(s||c)&&n(u?`valid.refundedWhenLapsed`:`valid.returnedWhenLapsed`),t.buyerMayReturn&&u&&n(`valid.mayReturn`)].filter(Boolean).map((e,t)=>z.jsx(`p`,{className:`small`,children:e},t))}function ac(e){let t=document.getElementById(`order-${e}`);t?.focus({preventScroll:!0}),t?.scrollIntoView({block:`nearest`})}function oc({order:e,fresh:t}){let n=y(),r=x(),{campaign:i,buyer:a,now:o}=V(),{id:s,source:c}=e;h.useEffect(()=>{t&&ac(s)},[t,s]);let l=st(e,o,a!==null),u=N(e,o),d=i.vouchers.find(t=>t.id===e.voucher.id)?.merchant;return z.jsxs(`article`,{id:`order-${s}`,tabIndex:-1,className:`card order`,"data-status":l,"aria-labelledby":`order-${s}-title`,children:[z.jsxs(`div`,{className:`card-top`,children:[u&&c!==`PURCHASE`&&z.jsx(`p`,{className:`win`,children:n(`order.from.${c}`)}),d&&z.jsx(`p`,{className:`eyebrow`,children:d.name}),z.jsxs(`div`,{className:`order-head`,children:[z.jsx(`h3`,{id:`order-${s}-title`,children:e.title}),z.jsx(`span`,{className:`status`,role:`status`,children:n(`order.${l}`)})]}),e.faceValue&&z.jsx(`p`,{className:`face-value`,children:n(`offers.worth`,{amount:r.money(e.faceValue)})}),z.jsx(`p`,{className:`small`,children:n(`order.id`,{id:s})}),(u||l===`LAPSED`)&&z.jsx(ic,{of:e}),e.redeemedAt&&z.jsx(`p`,{className:`small`,children:n(`order.usedAt`,{time:r.time(e.redeemedAt)})}),l===`EXPIRED`&&z.jsx(`p`,{className:`small`,children:n(`order.expiredHelp`)}),l===`CANCELLED`&&e.lapsed&&z.jsx(`p`,{className:`small`,children:n(`order.lapsedHelp`)}),e.refundDue&&z.jsx(`p`,{className:`standing`,children:n(`order.refundDue`)})]}),u&&z.jsxs(`div`,{className:`card-stub`,children:[l===`UNKNOWN`&&z.jsx(`p`,{className:`standing`,children:n(e.code?`order.unknownUse`:`order.unknownPayment`)}),l===`PENDING`&&z.jsx(rc,{order:e}),e.code&&z.jsx(ec,{code:e.code,hint:n(l===`NOT_YET_VALID`?`order.showLater`:`order.showAtTill`)}),e.cancellable&&z.jsx(na,{orderId:s,paid:e.code!==null&&!b(e.price),onCancelled:()=>ac(s)})]})]})}var sc=new Set([`INTERNAL`,`UNAUTHENTICATED`]),cc=(e,t)=>`purchase.${t}.${e.id}`;function lc(e,t){return r(cc(e,t))!==null}async function uc(e,t,n){let i=cc(e,t),a=r(i)??Array.from(crypto.getRandomValues(new Uint8Array(16)),e=>e.toString(16).padStart(2,`0`)).join(``);o(i,a);try{let r=await H(async()=>{let{purchaseVoucher:n}=await O(rt,{voucherId:t,idempotencyKey:a},e.token);return U(n.order,n.userErrors)},n);return o(i,null),r}catch(e){let t=E(e);throw!si(t)&&!sc.has(t)&&o(i,null),e}}function dc({voucher:e}){let t=y(),{campaign:n,phase:r,now:i,buyer:a,wallet:o,onFailure:s,onBought:c}=V(),l=ui(t=>s(t,e.id)),u=o.entries[e.id],d=o.orders.filter(t=>t.voucher.id===e.id),f=t=>l.run(async n=>c(await uc(t,e.id,n))),p=(t,n)=>l.run(async r=>{let i=await H(async()=>{let{result:r}=await O(n,{voucherId:e.id},t.token);return U(r.entry,r.userErrors)},r);o.putEntry(e.id,i),i.status===`SERVED`&&await o.refresh()}),m=h.useEffectEvent(()=>{a&&lc(a,e.id)&&f(a)});h.useEffect(()=>m(),[a?.token,d.length]);let g=a!==null&&lc(a,e.id),_=g?`buy`:dt(n,r,e,d,u),ee=h.useEffectEvent(l.forgetFailure);h.useEffect(()=>{_===`buy`&&ee()},[_]);let v=d.find(e=>ct(e,i)),x=``;if(v&&(x=t(v.source===`DRAW`?`order.from.DRAW`:`order.from.WAITING_LIST`)),u?.status===`CLOSED`&&(x=t(`queue.closed`)),u?.status===`WAITING`){let e=n.allocation===`DRAW`?`queue.positionAfterDraw`:`queue.position`;x=u.position===null?t(`queue.entered`):t(e,{position:u.position})}return z.jsxs(z.Fragment,{children:[z.jsx(`p`,{className:`standing`,role:`status`,children:x}),function(){if(_===`leaveDraw`||_===`leaveList`)return a?z.jsx(ta,{texts:_,action:l,onConfirm:()=>void p(a,ot)},_):null;let n=`step.${_}`,r;return _===`buy`?(n=g?`page.retry`:b(e.price)?`step.claim`:`step.buy`,a&&(r=()=>void f(a))):_===`enterDraw`||_===`joinList`?a&&(r=()=>void p(a,at)):v&&(n=`step.showWin`,r=()=>ac(v.id)),z.jsx(di,{action:l,onPress:r,children:t(n)})}(),z.jsx(ea,{action:l})]})}var el=.2;function tl({voucher:e}){let t=y(),n=x(),r=L(e)?0:e.remaining,i=r/Math.max(e.stock,1);return z.jsxs(`article`,{className:`card`,"aria-labelledby":`voucher-${e.id}`,children:[z.jsxs(`div`,{className:`card-top`,children:[e.merchant&&z.jsx(`p`,{className:`eyebrow`,children:e.merchant.name}),z.jsx(`h3`,{id:`voucher-${e.id}`,children:e.title}),e.description&&z.jsx(`p`,{className:`description`,children:e.description}),z.jsxs(`p`,{className:`price`,children:[z.jsx(`b`,{children:b(e.price)?t(`offers.free`):n.money(e.price)}),` `,e.faceValue&&z.jsx(`span`,{className:`worth`,children:t(`offers.worth`,{amount:n.money(e.faceValue)})})]}),z.jsx(ic,{of:e})]}),z.jsxs(`div`,{className:`card-stub`,children:[z.jsxs(`div`,{className:`stock`,"data-low":i<=el,children:[z.jsxs(`p`,{children:[z.jsx(`b`,{children:t(`offers.left`,{left:r,stock:e.stock})}),z.jsx(`span`,{children:t(`offers.limit`,{limit:e.perBuyerLimit})})]}),z.jsx(`div`,{className:`meter`,"aria-hidden":!0,children:z.jsx(`div`,{style:{width:`${r>0?Math.max(i*100,2):0}%`}})})]}),z.jsx(dc,{voucher:e})]})]})}var nl=new Set([`NOT_FOUND`,`NOT_STARTED`,`ENDED`,`PAUSED`,`DRAW_ONLY`]),rl=new Set([`LIMIT_REACHED`,`INVALID_STATE`,`ALREADY_REDEEMED`,`NOT_FOUND`,`NOT_STARTED`]),il=new Set([`OFFLINE`,`UNAVAILABLE`,`IN_PROGRESS`,`INTERNAL`]);function al({campaign:e,phase:t,sale:n,session:r}){let i=y(),{now:a}=n,o=r.refused?null:r.buyer,s=ni(e,t,o?.token,r.onRefused),[c,l]=h.useState(null);ol(s.orders,n);let u=(e,t)=>{e===`UNAUTHENTICATED`&&r.onRefused(),e===`SOLD_OUT`&&t&&n.markSoldOut(t),nl.has(e)&&n.refresh(),(rl.has(e)||il.has(e))&&s.refresh()},d=e=>{s.putOrder(e),l(e.id)},f=[...s.orders].sort((e,t)=>Number(N(t,a))-Number(N(e,a))),p=f.find(e=>ct(e,a)),m=f.every(P)&&!Object.values(s.entries).some(e=>e?.status===`WAITING`);return z.jsxs(ir,{value:{campaign:e,phase:t,now:a,buyer:o,wallet:s,onFailure:u,onBought:d},children:[r.refused&&z.jsx(`p`,{className:`notice`,role:`alert`,children:i(`refusal.UNAUTHENTICATED`)}),!r.refused&&!o&&t!==`ended`&&z.jsx(`p`,{className:`notice`,children:i(`page.signedOut`)}),o&&s.failure&&s.failure!==`RATE_LIMITED`&&z.jsx(B,{text:i(`mine.failed`),onPress:s.refresh}),z.jsx(`p`,{className:`visually-hidden`,role:`status`,children:p&&i(`mine.announceWin`,{title:p.title})}),f.length>0&&z.jsxs(`section`,{"aria-labelledby":`mine`,children:[z.jsx(`h2`,{id:`mine`,children:i(`mine.title`)}),z.jsx(`div`,{className:`cards`,children:f.map(e=>z.jsx(oc,{order:e,fresh:e.id===c||e===p},e.id))})]}),z.jsxs(`section`,{"aria-labelledby":`offers`,children:[z.jsxs(`div`,{className:`section-head`,children:[z.jsx(`h2`,{id:`offers`,children:i(`offers.title`)}),n.live&&z.jsx(`span`,{className:`live`,children:i(`offers.live`)})]}),e.vouchers.length===0&&z.jsx(`p`,{className:`notice`,children:i(`offers.none`)}),z.jsx(`div`,{className:`cards`,children:e.vouchers.map(e=>z.jsx(tl,{voucher:e},e.id))})]}),R(e,t)&&m&&z.jsx(B,{text:i(`offers.allGone`),button:i(`offers.checkAgain`),onPress:n.refresh}),e.drawCommitment&&z.jsx(ri,{commitment:e.drawCommitment,seed:e.drawSeed})]})}function ol(e,t){let n=h.useRef(new Set),r=h.useEffectEvent(()=>{t.live||t.refreshUncached()});h.useEffect(()=>{e.some(e=>P(e)&&n.current.has(e.id))&&r(),n.current=new Set(e.filter(e=>!P(e)).map(({id:e})=>e))},[e])}function sl({title:e,buyerId:t,hero:n,children:r}){let i=y(),a=e??i(`page.title`);return h.useEffect(()=>{document.title=a},[a]),z.jsxs(z.Fragment,{children:[z.jsx(`header`,{className:`hero`,children:z.jsxs(`div`,{className:`column`,children:[z.jsxs(`div`,{className:`topbar`,children:[z.jsx(`span`,{className:`who`,children:t&&i(`page.buyer`,{id:t})}),z.jsx(l,{languageLabel:i(`page.language`),darkLabel:i(`page.dark`)})]}),n]})}),z.jsx(`main`,{className:`column`,children:r})]})}function $({title:e,children:t}){return z.jsxs(`div`,{children:[z.jsx(`h1`,{children:e}),t&&z.jsx(`p`,{className:`lede`,children:t})]})}var cl=location.pathname.split(`/`)[2]??``;m.createRoot(document.getElementById(`root`)).render(z.jsx(h.StrictMode,{children:cl?z.jsx(function({campaignId:e}){let t=y(),n=ee(e),r=er(e),{campaign:i,phase:a,failure:o}=r,s=o===`RATE_LIMITED`,c=o!==null&&!s,l=z.jsx($,{title:t(`page.loading`),children:s&&t(`page.busy`)});return i&&a?l=z.jsx(nr,{campaign:i,phase:a,now:r.now}):i===null?l=z.jsx($,{title:t(`page.notFound`),children:t(`page.notFoundHelp`)}):c&&(l=z.jsx($,{title:t(`page.failed`),children:t(`page.failedHelp`)})),z.jsxs(sl,{title:i?.name,buyerId:n.refused?void 0:n.buyer?.id,hero:l,children:[c&&z.jsx(B,{text:t(i?`page.stale`:`page.retrying`),onPress:r.refresh}),i===void 0&&!c&&z.jsx(`div`,{className:`card skeleton`,"aria-busy":!0}),i&&a&&z.jsx(al,{campaign:i,phase:a,sale:r,session:n},n.buyer?.id)]})},{campaignId:cl}):z.jsx(function(){let e=y();return z.jsx(sl,{hero:z.jsx($,{title:e(`page.noSale`),children:e(`page.noSaleHelp`)})})},{})}));