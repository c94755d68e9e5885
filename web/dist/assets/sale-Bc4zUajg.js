import{d as e,i as t,n,o as r,r as i}from"./createLucideIcon-CJq0ceOv.js";import{a,i as o,n as s,o as c,r as l,t as u}from"./storage-Co6xXP0s.js";import{n as d}from"./text-DoCxedDJ.js";var f=i(),p=e(r(),1);function m(e){let t=/^[\w-]+\.([\w-]+)\.[\w-]+$/.exec(e)?.[1];if(!t)return null;try{let n=Uint8Array.from(atob(t.replace(/-/g,`+`).replace(/_/g,`/`)),e=>e.charCodeAt(0)),{sub:r}=JSON.parse(new TextDecoder().decode(n));return typeof r==`string`&&r!==``?{id:r,token:e}:null}catch{return null}}function h(e){let t=l(`token`);return t&&s(`token.${e}`,t),u(`token.${e}`)}function g(e){let[t,n]=p.useState(()=>h(e)),[r,i]=p.useState(null);p.useEffect(()=>{let t=()=>n(h(e));return addEventListener(`hashchange`,t),()=>removeEventListener(`hashchange`,t)},[e]);let a=t?m(t):null;return{buyer:a,refused:t!==null&&(a===null||t===r),onRefused:p.useCallback(()=>i(t),[t])}}var _={"page.title":`Flash sale`,"page.loading":`Loading the sale…`,"page.notFound":`This sale was not found`,"page.notFoundHelp":`It may not be published yet. Check the link, or ask the shop.`,"page.failed":`The sale could not be loaded`,"page.failedHelp":`Check your connection.`,"page.retrying":`This page keeps trying by itself.`,"page.stale":`The connection is down, so the stock shown may be out of date. Reconnecting…`,"page.retry":`Try again`,"page.buyer":`Signed in as {{id}}`,"page.dark":`Dark theme`,"page.invitedOnly":`By invitation`,"page.signedOut":`To take part, sign in at the shop and follow its link to this sale.`,"phase.draft":`Draft preview`,"phase.upcoming":`Coming soon`,"phase.entering":`Draw open`,"phase.drawing":`Drawing now`,"phase.selling":`Sale is on`,"phase.paused":`Paused`,"phase.ended":`Ended`,"countdown.opens":`Opens in`,"countdown.draw":`Draw in`,"countdown.ends":`Ends in`,"countdown.days":`days`,"countdown.hours":`hours`,"countdown.minutes":`min`,"countdown.seconds":`sec`,"offers.title":`In this sale`,"offers.live":`Live stock`,"offers.none":`This sale has no vouchers yet.`,"offers.free":`Free`,"offers.worth":`Worth {{amount}}`,"offers.left":`{{left}} of {{stock}} left`,"offers.limit":`{{limit}} per person`,"valid.from":`Valid from {{time}}`,"valid.until":`Valid until {{time}}`,"step.buy":`Buy now`,"step.claim":`Claim for free`,"step.enterDraw":`Enter the draw`,"step.leaveDraw":`Leave the draw`,"step.joinList":`Join the waiting list`,"step.leaveList":`Give up my place`,"step.atLimit":`You have reached the limit`,"step.soldOut":`Sold out`,"step.draft":`Not published`,"step.upcoming":`Not open yet`,"step.drawing":`Drawing the winners…`,"step.paused":`Paused for now`,"step.ended":`The sale is over`,"action.working":`One moment…`,"action.crowded":`It is very busy. We keep trying for you, and nothing is done twice.`,"action.offline":`The connection dropped. We keep trying for you, and nothing is done twice.`,"queue.entered":`You are in the draw. The result will appear here.`,"queue.position":`You are number {{position}} in line. If a voucher comes free for you, it will appear here.`,"queue.closed":`Your place in line closed without a voucher.`,"mine.title":`Your vouchers`,"mine.failed":`Your vouchers could not be brought up to date.`,"mine.announceWin":`You got {{title}}.`,"order.PENDING":`Awaiting payment`,"order.CONFIRMED":`Ready to use`,"order.REDEEMED":`Used`,"order.CANCELLED":`Cancelled`,"order.EXPIRED":`Expired`,"order.from.DRAW":`You won the draw!`,"order.from.WAITING_LIST":`Your turn came: this one is yours.`,"order.id":`Order {{id}}`,"order.usedAt":`Used on {{time}}`,"order.expiredHelp":`It was not paid in time, so it went back on sale.`,"order.refundDue":`The shop owes you a refund for this order.`,"order.qr":`QR code of your voucher`,"order.showAtTill":`Show this at the till.`,"pay.timeLeft":`Time left to pay`,"pay.timeUp":`The time to pay is up.`,"pay.now":`Pay {{amount}}`,"pay.help":`Your code appears here once the payment arrives.`,"pay.atShop":`Pay {{amount}} at the shop, quoting the order number. Your code then appears here.`,"cancel.ask":`Cancel this order`,"cancel.keep":`Keep this order`,"cancel.warning":`The voucher goes back on sale, and someone else may take it.`,"cancel.confirm":`Yes, cancel it`,"draw.title":`How the draw is kept fair`,"draw.how":`Entering early gives no advantage. A secret seed, fixed when the sale was published, ranks all entries, lowest first. It is shown after the draw, so that anyone can check it against the commitment.`,"draw.commitment":`Commitment (SHA-256 of the seed)`,"draw.seed":`Seed`,"draw.seedHidden":`Secret until the draw is over.`,"draw.ranking":`Ranking`,"refusal.NOT_FOUND":`This is no longer available.`,"refusal.NOT_STARTED":`The sale has not opened yet.`,"refusal.ENDED":`Sorry, the sale is over.`,"refusal.PAUSED":`The shop has paused the sale. Try again when it goes on.`,"refusal.NOT_INVITED":`This sale is for invited buyers, and your account is not on the list.`,"refusal.LIMIT_REACHED":`You already have as many as one person may.`,"refusal.DRAW_ONLY":`This voucher goes by a draw. Enter the draw for a chance to get it.`,"refusal.SOLD_OUT":`Sorry, the last one has just gone.`,"refusal.IN_PROGRESS":`An earlier request of yours is still running. It is safe to try again.`,"refusal.BUSY":`It is too busy right now. It is safe to try again.`,"refusal.RATE_LIMITED":`That was too many requests. Wait a moment, then try again.`,"refusal.UNAVAILABLE":`The shop did not answer. It is safe to try again: nothing is done twice.`,"refusal.OFFLINE":`The shop could not be reached. Check your connection and try again: nothing is done twice.`,"refusal.INVALID_STATE":`That is no longer possible: things have changed in the meantime.`,"refusal.ALREADY_REDEEMED":`This voucher has already been used.`,"refusal.FORBIDDEN":`Your link does not allow this. Open the sale from the shop again.`,"refusal.UNAUTHENTICATED":`Your link has expired or is not valid. Open the sale from the shop again; your vouchers are safe.`,"refusal.INTERNAL":`Something went wrong. It is safe to try again.`},v=a({en:_,"zh-CN":{"page.title":`限时抢购`,"page.loading":`正在加载活动…`,"page.notFound":`找不到这个活动`,"page.notFoundHelp":`活动可能尚未发布。请检查链接，或联系商家。`,"page.failed":`活动加载失败`,"page.failedHelp":`请检查网络连接。`,"page.retrying":`页面会自动重试。`,"page.stale":`连接已断开，显示的库存可能不是最新的。正在重新连接…`,"page.retry":`重试`,"page.buyer":`当前用户：{{id}}`,"page.dark":`深色主题`,"page.invitedOnly":`仅限受邀用户`,"page.signedOut":`如需参与，请先登录商家，再通过商家提供的链接打开本页。`,"phase.draft":`草稿预览`,"phase.upcoming":`即将开始`,"phase.entering":`抽签报名中`,"phase.drawing":`正在抽签`,"phase.selling":`活动进行中`,"phase.paused":`已暂停`,"phase.ended":`已结束`,"countdown.opens":`距开始`,"countdown.draw":`距抽签`,"countdown.ends":`距结束`,"countdown.days":`天`,"countdown.hours":`时`,"countdown.minutes":`分`,"countdown.seconds":`秒`,"offers.title":`本场优惠券`,"offers.live":`实时库存`,"offers.none":`本活动暂无优惠券。`,"offers.free":`免费`,"offers.worth":`面值 {{amount}}`,"offers.left":`剩余 {{left}} / {{stock}}`,"offers.limit":`每人限 {{limit}} 张`,"valid.from":`生效时间：{{time}}`,"valid.until":`有效期至：{{time}}`,"step.buy":`立即抢购`,"step.claim":`免费领取`,"step.enterDraw":`参加抽签`,"step.leaveDraw":`退出抽签`,"step.joinList":`加入候补`,"step.leaveList":`退出候补`,"step.atLimit":`已达限购数量`,"step.soldOut":`已抢光`,"step.draft":`尚未发布`,"step.upcoming":`尚未开始`,"step.drawing":`正在抽签…`,"step.paused":`暂停中`,"step.ended":`活动已结束`,"action.working":`请稍候…`,"action.crowded":`当前人数较多，正在为您自动重试，不会重复提交。`,"action.offline":`网络连接中断，正在为您自动重试，不会重复提交。`,"queue.entered":`您已参加抽签，结果将显示在这里。`,"queue.position":`您目前排在候补第 {{position}} 位。轮到您时，优惠券会显示在这里。`,"queue.closed":`候补已结束，您未获得优惠券。`,"mine.title":`我的优惠券`,"mine.failed":`暂时无法更新您的优惠券。`,"mine.announceWin":`您获得了{{title}}。`,"order.PENDING":`待支付`,"order.CONFIRMED":`可使用`,"order.REDEEMED":`已使用`,"order.CANCELLED":`已取消`,"order.EXPIRED":`已超时`,"order.from.DRAW":`恭喜您中签！`,"order.from.WAITING_LIST":`候补成功，这张券归您了！`,"order.id":`订单号 {{id}}`,"order.usedAt":`使用时间：{{time}}`,"order.expiredHelp":`未在限定时间内支付，优惠券已被释放。`,"order.refundDue":`商家将为此订单向您退款。`,"order.qr":`优惠券二维码`,"order.showAtTill":`请在收银台出示此券码。`,"pay.timeLeft":`剩余支付时间`,"pay.timeUp":`支付时间已到。`,"pay.now":`支付 {{amount}}`,"pay.help":`支付到账后，券码将显示在这里。`,"pay.atShop":`请凭订单号向商家支付 {{amount}}，到账后券码将显示在这里。`,"cancel.ask":`取消订单`,"cancel.keep":`保留订单`,"cancel.warning":`取消后优惠券将被释放，可能被他人抢走。`,"cancel.confirm":`确认取消`,"draw.title":`抽签如何保证公平`,"draw.how":`报名先后不影响结果。活动发布时即已确定一个保密的随机种子，所有报名按它算出的值从小到大排序。抽签后种子公开，任何人都可以用承诺值核对。`,"draw.commitment":`承诺值（种子的 SHA-256）`,"draw.seed":`随机种子`,"draw.seedHidden":`抽签结束后公开。`,"draw.ranking":`排序依据`,"refusal.NOT_FOUND":`该内容已不存在。`,"refusal.NOT_STARTED":`活动尚未开始。`,"refusal.ENDED":`很抱歉，活动已结束。`,"refusal.PAUSED":`商家已暂停活动，请在恢复后重试。`,"refusal.NOT_INVITED":`本活动仅限受邀用户，您的账号不在名单中。`,"refusal.LIMIT_REACHED":`您已达到每人限购数量。`,"refusal.DRAW_ONLY":`这张券通过抽签发放，请参加抽签。`,"refusal.SOLD_OUT":`很抱歉，刚刚被抢光了。`,"refusal.IN_PROGRESS":`您的上一个请求仍在处理中，可以放心重试。`,"refusal.BUSY":`当前人数过多，可以放心重试。`,"refusal.RATE_LIMITED":`请求过于频繁，请稍后重试。`,"refusal.UNAVAILABLE":`商家暂无响应。可以放心重试，不会重复提交。`,"refusal.OFFLINE":`无法连接商家。请检查网络后重试，不会重复提交。`,"refusal.INVALID_STATE":`状态已发生变化，无法进行此操作。`,"refusal.ALREADY_REDEEMED":`这张券已被使用。`,"refusal.FORBIDDEN":`当前链接无权进行此操作，请从商家重新进入。`,"refusal.UNAUTHENTICATED":`链接已过期或无效，请从商家重新进入。您的优惠券不受影响。`,"refusal.INTERNAL":`出了点问题，可以放心重试。`}});function ee({amount:e}){return Number(e)===0}function y(){let{language:e}=c();return{money:t=>d(t,e),time(t){return new Date(t).toLocaleString(e,{year:`numeric`,month:`short`,day:`numeric`,hour:`numeric`,minute:`2-digit`,timeZoneName:`short`})}}}var te=15e3,b=class extends Error{code;retryAfterMs;constructor(e,t=0){super(e),this.code=e,this.retryAfterMs=t}};function x(e){return e instanceof b?e.code:`INTERNAL`}async function S(e,t,n){let r=await fetch(`/graphql`,{method:`POST`,headers:{"Content-Type":`application/json`,...n&&{Authorization:`Bearer ${n}`}},credentials:n?`omit`:`same-origin`,body:JSON.stringify({query:e.toString(),variables:t}),signal:AbortSignal.timeout(te)}).catch(()=>{throw new b(`OFFLINE`)}),i=await r.json().catch(()=>null);if(i?.data&&!i.errors?.length)return i.data;let a=r.status===429?`RATE_LIMITED`:i?.errors?`INTERNAL`:`UNAVAILABLE`,o=Number(r.headers.get(`Retry-After`))||0;throw new b(i?.errors?.[0]?.extensions?.code??a,o*1e3)}var C=null;function w(){return Date.now()+(C??0)}function ne(){let[e,t]=p.useState(w);return p.useEffect(()=>{let e,n=()=>{t(w()),e=setTimeout(n,1e3-w()%1e3)};return e=setTimeout(n),()=>clearTimeout(e)},[]),e}function T(e,t){let n=Math.max(0,Math.ceil((Date.parse(e)-t)/1e3));return{total:n,days:Math.floor(n/86400),hours:Math.floor(n/3600)%24,minutes:Math.floor(n/60)%60,seconds:n%60}}var E=class extends String{__apiType;value;__meta__;constructor(e,t){super(e),this.value=e,this.__meta__=t}toString(){return this.value}};new E(`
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
    `,{fragmentName:`Stock`}),new E(`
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
}`,{fragmentName:`Offer`}),new E(`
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
}`,{fragmentName:`SaleCampaign`}),new E(`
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
  price {
    amount
    currency
  }
  voucher {
    id
  }
}
    `,{fragmentName:`MyOrder`}),new E(`
    fragment MyEntry on Entry {
  status
  position
}
    `,{fragmentName:`MyEntry`}),new E(`
    fragment QueueResult on EntryPayload {
  entry {
    ...MyEntry
  }
  userErrors {
    code
  }
}
    fragment MyEntry on Entry {
  status
  position
}`,{fragmentName:`QueueResult`});var re=new E(`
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
}`),ie=new E(`
    query ServerTime {
  serverTime
}
    `),ae=new E(`
    subscription StockChanged($id: ID!) {
  voucherChanged(id: $id) {
    ...Stock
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
}`),oe=new E(`
    query MyOrders($campaignId: ID!, $after: String) {
  orders(first: 50, after: $after, filter: {campaignId: $campaignId}) {
    nodes {
      ...MyOrder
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
  price {
    amount
    currency
  }
  voucher {
    id
  }
}`),se=new E(`
    query MyEntries($campaignId: ID!) {
  campaign(id: $campaignId) {
    vouchers {
      id
      myEntry {
        ...MyEntry
      }
    }
  }
}
    fragment MyEntry on Entry {
  status
  position
}`),ce=new E(`
    mutation Purchase($voucherId: ID!, $idempotencyKey: String!) {
  purchaseVoucher(voucherId: $voucherId, idempotencyKey: $idempotencyKey) {
    order {
      ...MyOrder
    }
    userErrors {
      code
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
  price {
    amount
    currency
  }
  voucher {
    id
  }
}`),le=new E(`
    mutation CancelOrder($orderId: ID!) {
  cancelOrder(orderId: $orderId) {
    order {
      ...MyOrder
    }
    userErrors {
      code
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
  price {
    amount
    currency
  }
  voucher {
    id
  }
}`),ue=new E(`
    mutation JoinQueue($voucherId: ID!) {
  result: joinQueue(voucherId: $voucherId) {
    ...QueueResult
  }
}
    fragment MyEntry on Entry {
  status
  position
}
fragment QueueResult on EntryPayload {
  entry {
    ...MyEntry
  }
  userErrors {
    code
  }
}`),de=new E(`
    mutation LeaveQueue($voucherId: ID!) {
  result: leaveQueue(voucherId: $voucherId) {
    ...QueueResult
  }
}
    fragment MyEntry on Entry {
  status
  position
}
fragment QueueResult on EntryPayload {
  entry {
    ...MyEntry
  }
  userErrors {
    code
  }
}`),et=200,tt=5e3,nt=3e4,rt=new Set([`IN_PROGRESS`,`BUSY`,`UNAVAILABLE`,`RATE_LIMITED`,`OFFLINE`]);function it(e){return rt.has(e)}function D(e){return e*(.5+Math.random())}function at(e){return D(Math.min(et*2**(e-1),tt))}function O(e){return new Promise(t=>setTimeout(t,e))}async function k(e,t){for(let n=1;;n++)try{return await e()}catch(e){if(!it(x(e))||n===20)throw e;t?.(x(e)),await O((e instanceof b?Math.min(e.retryAfterMs,nt):0)+at(n))}}function A(e,t){if(e)return e;throw new b(t[0]?.code??`INTERNAL`)}var ot=2e4,st=2e4,ct=1e4,lt=8;function ut(e,t,{onStock:r,onLive:i}){let a=new Set,o=new Map,s=!1,c=()=>{s||i(a.size===e.length)},l=n({url:`${location.origin.replace(/^http/,`ws`)}/graphql`,connectionParams:t?{Authorization:`Bearer ${t}`}:{},shouldRetry:()=>!0,retryAttempts:lt,retryWait:e=>O(at(e+3)),keepAlive:st,on:{ping:e=>{e||o.set(`pong`,setTimeout(()=>l.terminate(),ct))},pong:()=>clearTimeout(o.get(`pong`)),closed:()=>{clearTimeout(o.get(`pong`)),a.clear(),c()}}}),u=e=>{let t=()=>{s||(a.delete(e),c(),o.set(e,setTimeout(()=>u(e),D(ot))))};l.subscribe({query:ae.toString(),variables:{id:e}},{next:({data:t})=>{!s&&t&&(r(t.voucherChanged),a.add(e),c())},error:t,complete:t})};return e.forEach(u),()=>{s=!0,o.forEach(clearTimeout),Promise.resolve(l.dispose()).catch(()=>void 0)}}function j(e){return e.vouchers[0]??e}function dt(e,t){let n=e.vouchers[0]?.status??e.status,{startsAt:r,endsAt:i}=j(e);return n===`DRAFT`?`draft`:n===`ENDED`||t>=Date.parse(i)?`ended`:n===`PAUSED`?`paused`:t<Date.parse(r)?`upcoming`:e.drawAt&&!e.drawSeed?t<Date.parse(e.drawAt)?`entering`:`drawing`:`selling`}function M(e){return e.status===`SOLD_OUT`||e.remaining===0}var en=new Set([`PENDING`,`CONFIRMED`,`REDEEMED`]);function tn(e,t,n,r,i){return t===`ended`||t===`drawing`?t:i?.status===`WAITING`?i.position===null?`leaveDraw`:`leaveList`:t===`entering`?`enterDraw`:t===`selling`?r.filter(e=>e.voucher.id===n.id&&en.has(e.status)).length>=n.perBuyerLimit?`atLimit`:M(n)?e.waitingList||n.openQueue===`WAITING_LIST`?`joinList`:`soldOut`:`buy`:t}function N(e,t){p.useEffect(()=>{if(t===null)return;let n=!1,r=async()=>{document.hidden||await e(),n||(i=setTimeout(()=>void r(),D(t)))},i=setTimeout(()=>void r(),D(t));return()=>{n=!0,clearTimeout(i)}},[e,t]),p.useEffect(()=>{let t=()=>{document.hidden||e()};return e(),document.addEventListener(`visibilitychange`,t),addEventListener(`online`,t),()=>{document.removeEventListener(`visibilitychange`,t),removeEventListener(`online`,t)}},[e])}var P=4e3,nn=3e3,rn=12e4,an=300;async function F(e){let t=Date.now(),n=await e();return function(e,t,n){let r=Date.parse(e)-n,i=Date.parse(e)-t;(C===null||C<r||C>i)&&(C=r)}(n.serverTime,t,Date.now()),n}function I(e,t){return e&&{...e,vouchers:e.vouchers.map(e=>({...e,...t.get(e.id)}))}}function on(e,t){let[n,r]=p.useState(),[i,a]=p.useState(!1),[o,s]=p.useState(!1),c=p.useRef(new Map),l=ne(),u=p.useCallback(async()=>{let t=Date.now();try{let n=await F(()=>S(re,{id:e}));r(I(n.campaign,c.current)),a(!1),n.campaign?.status===`SCHEDULED`&&Date.now()-t>an&&await F(()=>S(ie,{}))}catch{a(!0)}},[e]),d=n?dt(n,l):null,f=n&&d!==`ended`&&d!==`draft`?n.vouchers:[],m=f.slice(0,100).map(e=>e.id).join(` `);p.useEffect(()=>{if(!m)return;let e=e=>{e||c.current.clear(),s(e)},n=ut(m.split(` `),t,{onStock:e=>{c.current.set(e.id,e),r(t=>t&&I(t,new Map([[e.id,e]])))},onLive:e});return()=>{n(),e(!1)}},[m,t]);let h=o&&f.length<=100,g=h||f.length===0?rn:P;return d===`drawing`&&(g=nn),(d===`ended`||n===null)&&(g=null),n===void 0&&(g=P),N(u,g),{campaign:n,phase:d,now:l,live:h,failed:i&&!h,refresh:u}}var L=t();function sn({campaign:e,phase:t}){let{startsAt:n,endsAt:r}=j(e);return t===`upcoming`?[`countdown.opens`,n]:t===`entering`&&e.drawAt?[`countdown.draw`,e.drawAt]:t===`selling`?[`countdown.ends`,r]:null}function cn(e){let{campaign:t,phase:n,now:r}=e,i=v(),a=sn(e);return L.jsxs(`div`,{className:`hero-body`,children:[L.jsxs(`div`,{children:[L.jsxs(`p`,{className:`badges`,children:[L.jsx(`span`,{className:`badge`,"data-phase":n,role:`status`,children:i(`phase.${n}`)}),t.invitedOnly&&L.jsx(`span`,{className:`badge`,children:i(`page.invitedOnly`)})]}),L.jsx(`h1`,{children:t.name}),t.description&&L.jsx(`p`,{className:`lede`,children:t.description})]}),a&&L.jsx(ln,{label:i(a[0]),until:a[1],now:r})]})}function ln({label:e,until:t,now:n}){let r=v(),i=y(),a=T(t,n),o=[`days`,`hours`,`minutes`,`seconds`].slice(a.days>0?0:1);return L.jsxs(`div`,{className:`countdown`,role:`timer`,"aria-label":e,children:[L.jsx(`p`,{className:`countdown-label`,children:e}),L.jsx(`div`,{className:`tiles`,children:o.map(e=>L.jsxs(`div`,{className:`tile`,children:[L.jsx(`b`,{children:String(a[e]).padStart(2,`0`)}),` `,L.jsx(`span`,{children:r(`countdown.${e}`)})]},e))}),L.jsx(`time`,{dateTime:t,children:i.time(t)})]})}var R=p.createContext(null);function z(){let e=p.use(R);if(!e)throw Error(`useShop is used outside <Shop>`);return e}var un=3e3,dn=2e4,er=50,tr=40;async function nr(e,t){let n=[],r=null;for(let i=0;i<tr;i++){let{orders:i}=await S(oe,{campaignId:e,after:r},t);if(n.push(...i.nodes),!i.pageInfo.hasNextPage)break;r=i.pageInfo.endCursor}return n}async function rr(e,t){let{campaign:n}=await S(se,{campaignId:e},t);return Object.fromEntries(n?.vouchers.map(e=>[e.id,e.myEntry])??[])}function ir(e,t){let n=new Map(e.map(e=>[e.id,e]));for(let e of t)e.version>=(n.get(e.id)?.version??0)&&n.set(e.id,e);return[...n.values()].sort((e,t)=>BigInt(e.id)<BigInt(t.id)?1:-1)}function ar(e,t,n){if(e.some(e=>e.status===`PENDING`))return un;let r=Object.values(t).flatMap(e=>e?.status===`WAITING`?[e.position??0]:[]);return r.length===0||n===`entering`?null:n!==`paused`&&Math.min(...r)<=er?un:dn}function or(e,t,n,r){let[i,a]=p.useState([]),[o,s]=p.useState({}),[c,l]=p.useState(`loading`),u=p.useRef(0),d=e.id,f=e.allocation===`DRAW`||e.waitingList,m=p.useCallback(async()=>{if(!n)return;let e=u.current;try{let t=f?await rr(d,n):{},r=await nr(d,n);a(e=>ir(e,r)),u.current===e&&s(t),l(`ready`)}catch(e){x(e)===`UNAUTHENTICATED`?r():l(`failed`)}},[d,f,n,r]);return N(m,ar(i,o,t)??(c===`failed`?dn:null)),{orders:i,entries:o,state:c,refresh:m,putOrder:e=>a(t=>ir(t,[e])),putEntry:(e,t)=>{u.current++,s(n=>({...n,[e]:t}))}}}function sr({commitment:e,seed:t}){let n=v();return L.jsxs(`section`,{"aria-labelledby":`draw`,children:[L.jsx(`h2`,{id:`draw`,children:n(`draw.title`)}),L.jsxs(`div`,{className:`card proof`,children:[L.jsx(`p`,{children:n(`draw.how`)}),L.jsxs(`dl`,{children:[L.jsx(`dt`,{children:n(`draw.commitment`)}),L.jsx(`dd`,{children:L.jsx(`code`,{children:e})}),L.jsx(`dt`,{children:n(`draw.seed`)}),L.jsx(`dd`,{children:t?L.jsx(`code`,{children:t}):n(`draw.seedHidden`)}),L.jsx(`dt`,{children:n(`draw.ranking`)}),L.jsx(`dd`,{children:L.jsx(`code`,{children:`HMAC-SHA256(seed, "<voucherId>:<buyerId>")`})})]})]})]})}function cr(e,t){try{let n=new URL((e??``).replaceAll(`{orderId}`,t));return n.protocol===`https:`||n.protocol===`http:`?n.href:null}catch{return null}}function lr(e){let[t,n]=p.useState(!1),[r,i]=p.useState(null),[a,o]=p.useState(null),s=p.useRef(!1);return{busy:t,retryingAfter:r,failure:a,run:async function(t){if(!s.current){s.current=!0,n(!0),o(null);try{await t(i)}catch(t){o(x(t)),e(x(t))}s.current=!1,n(!1),i(null)}}}}function ur({action:e,quiet:t,onPress:n,children:r}){let i=v();return L.jsx(`button`,{type:`button`,className:t?`button quiet`:`button`,"aria-disabled":!n||e.busy,"data-busy":e.busy,onClick:n,children:e.busy?i(`action.working`):r})}function B({action:{retryingAfter:e,failure:t}}){let n=v();return L.jsxs(L.Fragment,{children:[L.jsx(`p`,{className:`small`,role:`status`,children:e&&n(e===`OFFLINE`?`action.offline`:`action.crowded`)}),t&&t!==`UNAUTHENTICATED`&&L.jsx(`p`,{className:`refusal`,role:`alert`,children:n(function(e){let t=`refusal.${e}`;return t in _?t:`refusal.INTERNAL`}(t))})]})}function dr({orderId:e,onCancelled:t}){let n=v(),{buyer:r,wallet:i,onFailure:a}=z(),o=lr(a),[s,c]=p.useState(!1);if(!r)return null;let l=()=>o.run(async n=>{let a=await k(async()=>{let{cancelOrder:t}=await S(le,{orderId:e},r.token);return A(t.order,t.userErrors)},n);t(),i.putOrder(a)});return L.jsxs(L.Fragment,{children:[L.jsx(`button`,{type:`button`,className:`link`,"aria-expanded":s,onClick:()=>c(!s),children:n(s?`cancel.keep`:`cancel.ask`)}),s&&L.jsxs(L.Fragment,{children:[L.jsx(`p`,{className:`small`,children:n(`cancel.warning`)}),L.jsx(ur,{action:o,quiet:!0,onPress:()=>void l(),children:n(`cancel.confirm`)})]}),L.jsx(B,{action:o})]})}var V=(e=>(e[e.Border=-1]=`Border`,e[e.Data=0]=`Data`,e[e.Function=1]=`Function`,e[e.Position=2]=`Position`,e[e.Timing=3]=`Timing`,e[e.Alignment=4]=`Alignment`,e))(V||{}),ei=[0,1],ti=[1,0],ni=[2,3],ri=[3,2],ii={L:ei,M:ti,Q:ni,H:ri},ai=/^\d*$/,oi=/^[A-Z0-9 $%*+./:-]*$/,H=`0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:`,U=1,W=40,si=3,ci=3,G=40,li=10,ui=[[-1,7,10,15,20,26,18,20,24,30,18,20,24,26,30,22,24,28,30,28,28,28,28,30,30,26,28,30,30,30,30,30,30,30,30,30,30,30,30,30,30],[-1,10,16,26,18,24,16,18,22,22,26,30,22,22,24,24,28,28,26,26,26,26,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28],[-1,13,22,18,26,18,24,18,22,20,24,28,26,24,20,30,24,28,28,26,30,28,30,30,30,30,28,30,30,30,30,30,30,30,30,30,30,30,30,30,30],[-1,17,28,22,16,22,28,26,26,24,28,24,28,22,24,24,30,28,28,26,28,30,24,30,30,30,30,30,30,30,30,30,30,30,30,30,30,30,30,30,30]],di=[[-1,1,1,1,1,1,2,2,2,2,4,4,4,4,4,6,6,6,6,7,8,8,9,9,10,12,12,12,13,14,15,16,17,18,19,19,20,21,22,24,25],[-1,1,1,1,2,2,4,4,4,5,5,5,8,9,9,10,10,11,13,14,16,17,17,18,20,21,23,25,26,28,29,31,33,35,37,38,40,43,45,47,49],[-1,1,1,2,2,4,4,6,6,8,8,8,10,12,16,12,17,16,18,21,20,23,23,25,27,29,34,34,35,38,40,43,45,48,51,53,56,59,62,65,68],[-1,1,1,2,4,4,4,5,6,8,8,11,11,16,16,18,16,19,21,25,25,25,34,30,32,35,37,40,42,45,48,51,54,57,60,63,66,70,74,77,81]],ea=class{constructor(e,t,n,r){if(this.version=e,this.ecc=t,e<U||e>W)throw RangeError(`Version value out of range`);if(r<-1||r>7)throw RangeError(`Mask value out of range`);this.size=e*4+17;let i=Array.from({length:this.size}).fill(!1);for(let e=0;e<this.size;e++)this.modules.push(i.slice()),this.types.push(i.map(()=>0));this.drawFunctionPatterns();let a=this.addEccAndInterleave(n);if(this.drawCodewords(a),r===-1){let e=1e9;for(let t=0;t<8;t++){this.applyMask(t),this.drawFormatBits(t);let n=this.getPenaltyScore();n<e&&(r=t,e=n),this.applyMask(t)}}this.mask=r,this.applyMask(r),this.drawFormatBits(r)}size;mask;modules=[];types=[];getModule(e,t){return e>=0&&e<this.size&&t>=0&&t<this.size&&this.modules[t][e]}drawFunctionPatterns(){for(let e=0;e<this.size;e++)this.setFunctionModule(6,e,e%2==0,V.Timing),this.setFunctionModule(e,6,e%2==0,V.Timing);this.drawFinderPattern(3,3),this.drawFinderPattern(this.size-4,3),this.drawFinderPattern(3,this.size-4);let e=this.getAlignmentPatternPositions(),t=e.length;for(let n=0;n<t;n++)for(let r=0;r<t;r++)n===0&&r===0||n===0&&r===t-1||n===t-1&&r===0||this.drawAlignmentPattern(e[n],e[r]);this.drawFormatBits(0),this.drawVersion()}drawFormatBits(e){let t=this.ecc[1]<<3|e,n=t;for(let e=0;e<10;e++)n=n<<1^(n>>>9)*1335;let r=(t<<10|n)^21522;for(let e=0;e<=5;e++)this.setFunctionModule(8,e,q(r,e));this.setFunctionModule(8,7,q(r,6)),this.setFunctionModule(8,8,q(r,7)),this.setFunctionModule(7,8,q(r,8));for(let e=9;e<15;e++)this.setFunctionModule(14-e,8,q(r,e));for(let e=0;e<8;e++)this.setFunctionModule(this.size-1-e,8,q(r,e));for(let e=8;e<15;e++)this.setFunctionModule(8,this.size-15+e,q(r,e));this.setFunctionModule(8,this.size-8,!0)}drawVersion(){if(this.version<7)return;let e=this.version;for(let t=0;t<12;t++)e=e<<1^(e>>>11)*7973;let t=this.version<<12|e;for(let e=0;e<18;e++){let n=q(t,e),r=this.size-11+e%3,i=Math.floor(e/3);this.setFunctionModule(r,i,n),this.setFunctionModule(i,r,n)}}drawFinderPattern(e,t){for(let n=-4;n<=4;n++)for(let r=-4;r<=4;r++){let i=Math.max(Math.abs(r),Math.abs(n)),a=e+r,o=t+n;a>=0&&a<this.size&&o>=0&&o<this.size&&this.setFunctionModule(a,o,i!==2&&i!==4,V.Position)}}drawAlignmentPattern(e,t){for(let n=-2;n<=2;n++)for(let r=-2;r<=2;r++)this.setFunctionModule(e+r,t+n,Math.max(Math.abs(r),Math.abs(n))!==1,V.Alignment)}setFunctionModule(e,t,n,r=V.Function){this.modules[t][e]=n,this.types[t][e]=r}addEccAndInterleave(e){let t=this.version,n=this.ecc;if(e.length!==X(t,n))throw RangeError(`Invalid argument`);let r=di[n[0]][t],i=ui[n[0]][t],a=Math.floor(Y(t)/8),o=r-a%r,s=Math.floor(a/r),c=[],l=eo(i);for(let t=0,n=0;t<r;t++){let r=e.slice(n,n+s-i+(t<o?0:1));n+=r.length;let a=to(r,l);t<o&&r.push(0),c.push(r.concat(a))}let u=[];for(let e=0;e<c[0].length;e++)c.forEach((t,n)=>{(e!==s-i||n>=o)&&u.push(t[e])});return u}drawCodewords(e){if(e.length!==Math.floor(Y(this.version)/8))throw RangeError(`Invalid argument`);let t=0;for(let n=this.size-1;n>=1;n-=2){n===6&&(n=5);for(let r=0;r<this.size;r++)for(let i=0;i<2;i++){let a=n-i,o=n+1&2?r:this.size-1-r;!this.types[o][a]&&t<e.length*8&&(this.modules[o][a]=q(e[t>>>3],7-(t&7)),t++)}}}applyMask(e){if(e<0||e>7)throw RangeError(`Mask value out of range`);for(let t=0;t<this.size;t++)for(let n=0;n<this.size;n++){let r;switch(e){case 0:r=(n+t)%2==0;break;case 1:r=t%2==0;break;case 2:r=n%3==0;break;case 3:r=(n+t)%3==0;break;case 4:r=(Math.floor(n/3)+Math.floor(t/2))%2==0;break;case 5:r=n*t%2+n*t%3==0;break;case 6:r=(n*t%2+n*t%3)%2==0;break;case 7:r=((n+t)%2+n*t%3)%2==0;break;default:throw Error(`Unreachable`)}!this.types[t][n]&&r&&(this.modules[t][n]=!this.modules[t][n])}}getPenaltyScore(){let e=0;for(let t=0;t<this.size;t++){let n=!1,r=0,i=[0,0,0,0,0,0,0];for(let a=0;a<this.size;a++)this.modules[t][a]===n?++r===5?e+=si:r>5&&e++:(this.finderPenaltyAddHistory(r,i),n||(e+=this.finderPenaltyCountPatterns(i)*G),n=this.modules[t][a],r=1);e+=this.finderPenaltyTerminateAndCount(n,r,i)*G}for(let t=0;t<this.size;t++){let n=!1,r=0,i=[0,0,0,0,0,0,0];for(let a=0;a<this.size;a++)this.modules[a][t]===n?++r===5?e+=si:r>5&&e++:(this.finderPenaltyAddHistory(r,i),n||(e+=this.finderPenaltyCountPatterns(i)*G),n=this.modules[a][t],r=1);e+=this.finderPenaltyTerminateAndCount(n,r,i)*G}for(let t=0;t<this.size-1;t++)for(let n=0;n<this.size-1;n++){let r=this.modules[t][n];r===this.modules[t][n+1]&&r===this.modules[t+1][n]&&r===this.modules[t+1][n+1]&&(e+=ci)}let t=0;for(let e of this.modules)t=e.reduce((e,t)=>e+ +!!t,t);let n=this.size*this.size,r=Math.ceil(Math.abs(t*20-n*10)/n)-1;return e+=r*li}getAlignmentPatternPositions(){if(this.version===1)return[];{let e=Math.floor(this.version/7)+2,t=this.version===32?26:Math.ceil((this.version*4+4)/(e*2-2))*2,n=[6];for(let r=this.size-7;n.length<e;r-=t)n.splice(1,0,r);return n}}finderPenaltyCountPatterns(e){let t=e[1],n=t>0&&e[2]===t&&e[3]===t*3&&e[4]===t&&e[5]===t;return(n&&e[0]>=t*4&&e[6]>=t?1:0)+(n&&e[6]>=t*4&&e[0]>=t?1:0)}finderPenaltyTerminateAndCount(e,t,n){return e&&(this.finderPenaltyAddHistory(t,n),t=0),t+=this.size,this.finderPenaltyAddHistory(t,n),this.finderPenaltyCountPatterns(n)}finderPenaltyAddHistory(e,t){t[0]===0&&(e+=this.size),t.pop(),t.unshift(e)}};function K(e,t,n){if(t<0||t>31||e>>>t)throw RangeError(`Value out of range`);for(let r=t-1;r>=0;r--)n.push(e>>>r&1)}function q(e,t){return!!(e>>>t&1)}var J=class{constructor(e,t,n){if(this.mode=e,this.numChars=t,this.bitData=n,t<0)throw RangeError(`Invalid argument`);this.bitData=n.slice()}getData(){return this.bitData.slice()}},ta=[1,10,12,14],na=[2,9,11,13],ra=[4,8,16,16];function ia(e,t){return e[Math.floor((t+7)/17)+1]}function aa(e){let t=[];for(let n of e)K(n,8,t);return new J(ra,e.length,t)}function oa(e){if(!ca(e))throw RangeError(`String contains non-numeric characters`);let t=[];for(let n=0;n<e.length;){let r=Math.min(e.length-n,3);K(Number.parseInt(e.substring(n,n+r),10),r*3+1,t),n+=r}return new J(ta,e.length,t)}function sa(e){if(!la(e))throw RangeError(`String contains unencodable characters in alphanumeric mode`);let t=[],n=0;for(;n+2<=e.length;n+=2){let r=H.indexOf(e.charAt(n))*45;r+=H.indexOf(e.charAt(n+1)),K(r,11,t)}return n<e.length&&K(H.indexOf(e.charAt(n)),6,t),new J(na,e.length,t)}function ca(e){return ai.test(e)}function la(e){return oi.test(e)}function ua(e,t){let n=0;for(let r of e){let e=ia(r.mode,t);if(r.numChars>=1<<e)return 1/0;n+=4+e+r.bitData.length}return n}function da(e){e=encodeURI(e);let t=[];for(let n=0;n<e.length;n++)e.charAt(n)===`%`?(t.push(Number.parseInt(e.substring(n+1,n+3),16)),n+=2):t.push(e.charCodeAt(n));return t}function Y(e){if(e<U||e>W)throw RangeError(`Version number out of range`);let t=(16*e+128)*e+64;if(e>=2){let n=Math.floor(e/7)+2;t-=(25*n-10)*n-55,e>=7&&(t-=36)}return t}function X(e,t){return Math.floor(Y(e)/8)-ui[t[0]][e]*di[t[0]][e]}function eo(e){if(e<1||e>255)throw RangeError(`Degree out of range`);let t=[];for(let n=0;n<e-1;n++)t.push(0);t.push(1);let n=1;for(let r=0;r<e;r++){for(let e=0;e<t.length;e++)t[e]=Z(t[e],n),e+1<t.length&&(t[e]^=t[e+1]);n=Z(n,2)}return t}function to(e,t){let n=t.map(e=>0);for(let r of e){let e=r^n.shift();n.push(0),t.forEach((t,r)=>n[r]^=Z(t,e))}return n}function Z(e,t){if(e>>>8||t>>>8)throw RangeError(`Byte out of range`);let n=0;for(let r=7;r>=0;r--)n=n<<1^(n>>>7)*285,n^=(t>>>r&1)*e;return n}function no(e,t,n=1,r=40,i=-1,a=!0){if(!(U<=n&&n<=r&&r<=W)||i<-1||i>7)throw RangeError(`Invalid value`);let o,s;for(o=n;;o++){let n=X(o,t)*8,i=ua(e,o);if(i<=n){s=i;break}if(o>=r)throw RangeError(`Data too long`)}for(let e of[ti,ni,ri])a&&s<=X(o,e)*8&&(t=e);let c=[];for(let t of e){K(t.mode[0],4,c),K(t.numChars,ia(t.mode,o),c);for(let e of t.getData())c.push(e)}let l=X(o,t)*8;K(0,Math.min(4,l-c.length),c),K(0,(8-c.length%8)%8,c);for(let e=236;c.length<l;e^=253)K(e,8,c);let u=Array.from({length:Math.ceil(c.length/8)},()=>0);return c.forEach((e,t)=>u[t>>>3]|=e<<7-(t&7)),new ea(o,t,u,i)}function ro(e,t){let{ecc:n=`L`,boostEcc:r=!1,minVersion:i=1,maxVersion:a=40,maskPattern:o=-1,border:s=1}=t||{},c=typeof e==`string`?e===``?[]:ca(e)?[oa(e)]:la(e)?[sa(e)]:[aa(da(e))]:Array.isArray(e)?[aa(e)]:void 0;if(!c)throw Error(`uqr only supports encoding string and binary data, but got: ${typeof e}`);let l=no(c,ii[n],i,a,o,r),u=io({version:l.version,maskPattern:l.mask,size:l.size,data:l.modules,types:l.types},s);return t?.invert&&(u.data=u.data.map(e=>e.map(e=>!e))),t?.onEncoded?.(u),u}function io(e,t=1){if(!t)return e;let{size:n}=e,r=n+t*2;e.size=r,e.data.forEach(e=>{for(let n=0;n<t;n++)e.unshift(!1),e.push(!1)});for(let n=0;n<t;n++)e.data.unshift(Array.from({length:r},e=>!1)),e.data.push(Array.from({length:r},e=>!1));let i=V.Border;e.types.forEach(e=>{for(let n=0;n<t;n++)e.unshift(i),e.push(i)});for(let n=0;n<t;n++)e.types.unshift(Array.from({length:r},e=>i)),e.types.push(Array.from({length:r},e=>i));return e}var ao=4;function oo({code:e}){let t=v(),{size:n,path:r}=p.useMemo(()=>{let t=ro(e,{ecc:`M`,border:ao}),n=t.data.flatMap((e,t)=>e.map((e,n)=>e?`M${n} ${t}h1v1h-1z`:``));return{size:t.size,path:n.join(``)}},[e]);return L.jsxs(`div`,{className:`code`,children:[L.jsxs(`svg`,{viewBox:`0 0 ${n} ${n}`,role:`img`,"aria-label":t(`order.qr`),shapeRendering:`crispEdges`,children:[L.jsx(`rect`,{width:n,height:n,fill:`#fff`}),L.jsx(`path`,{d:r,fill:`#000`})]}),L.jsx(`code`,{translate:`no`,children:e}),L.jsx(`p`,{className:`small`,children:t(`order.showAtTill`)})]})}function so({of:e}){let t=v(),n=y();return L.jsxs(L.Fragment,{children:[e.validFrom&&L.jsx(`p`,{className:`small`,children:t(`valid.from`,{time:n.time(e.validFrom)})}),e.validUntil&&L.jsx(`p`,{className:`small`,children:t(`valid.until`,{time:n.time(e.validUntil)})})]})}function co({order:e,fresh:t}){let n=v(),r=y(),i=p.useRef(null);p.useEffect(()=>{t&&(i.current?.focus({preventScroll:!0}),i.current?.scrollIntoView({block:`nearest`}))},[t]);let a=e.status===`PENDING`||e.status===`CONFIRMED`;return L.jsxs(`article`,{ref:i,tabIndex:-1,className:`card order`,"data-status":e.status,"aria-labelledby":`order-${e.id}`,children:[L.jsxs(`div`,{className:`card-top`,children:[a&&e.source!==`PURCHASE`&&L.jsx(`p`,{className:`win`,children:n(`order.from.${e.source}`)}),L.jsxs(`div`,{className:`order-head`,children:[L.jsx(`h3`,{id:`order-${e.id}`,children:e.title}),L.jsx(`span`,{className:`status`,role:`status`,children:n(`order.${e.status}`)})]}),L.jsx(`p`,{className:`small`,children:n(`order.id`,{id:e.id})}),a&&L.jsx(so,{of:e}),e.redeemedAt&&L.jsx(`p`,{className:`small`,children:n(`order.usedAt`,{time:r.time(e.redeemedAt)})}),e.status===`EXPIRED`&&L.jsx(`p`,{className:`small`,children:n(`order.expiredHelp`)}),e.refundDue&&L.jsx(`p`,{className:`standing`,children:n(`order.refundDue`)})]}),a&&L.jsxs(`div`,{className:`card-stub`,children:[e.status===`PENDING`&&L.jsx(lo,{order:e}),e.code&&L.jsx(oo,{code:e.code}),e.cancellable&&L.jsx(dr,{orderId:e.id,onCancelled:()=>i.current?.focus()})]})]})}function lo({order:e}){let t=v(),n=y(),{campaign:r,now:i}=z(),a=T(e.expiresAt??r.endsAt,i),o=cr(r.checkoutUrl,e.id),s=n.money(e.price);if(a.total===0)return L.jsx(`p`,{className:`standing`,children:t(`pay.timeUp`)});let c=a.days*24+a.hours,l=[...c>0?[c]:[],a.minutes,a.seconds].map(e=>String(e).padStart(2,`0`)).join(`:`);return L.jsxs(L.Fragment,{children:[L.jsxs(`p`,{className:`pay-timer`,role:`timer`,children:[L.jsx(`span`,{children:t(`pay.timeLeft`)}),` `,L.jsx(`b`,{children:l})]}),o&&L.jsx(`a`,{className:`button`,href:o,rel:`noreferrer`,children:t(`pay.now`,{amount:s})}),L.jsx(`p`,{className:`small`,children:o?t(`pay.help`):t(`pay.atShop`,{amount:s})})]})}var uo=new Set([`INTERNAL`,`UNAUTHENTICATED`]),es=(e,t)=>`purchase.${t}.${e.id}`;function ts(e,t){return u(es(e,t))!==null}async function ns(e,t,n){let r=es(e,t),i=u(r)??Array.from(crypto.getRandomValues(new Uint8Array(16)),e=>e.toString(16).padStart(2,`0`)).join(``);s(r,i);try{let a=await k(async()=>{let{purchaseVoucher:n}=await S(ce,{voucherId:t,idempotencyKey:i},e.token);return A(n.order,n.userErrors)},n);return s(r,null),a}catch(e){let t=x(e);throw!it(t)&&!uo.has(t)&&s(r,null),e}}function rs({voucher:e}){let t=v(),{campaign:n,phase:r,buyer:i,wallet:a,onFailure:o,onBought:s}=z(),c=lr(o),l=a.entries[e.id],u=t=>c.run(async n=>s(await ns(t,e.id,n))),d=(t,n)=>c.run(async r=>{let i=await k(async()=>{let{result:r}=await S(n,{voucherId:e.id},t.token);return A(r.entry,r.userErrors)},r);a.putEntry(e.id,i),i.status===`SERVED`&&await a.refresh()}),f=p.useEffectEvent(()=>{i&&ts(i,e.id)&&u(i)});p.useEffect(()=>f(),[i?.token]);let m=i!==null&&ts(i,e.id),h=m?`buy`:tn(n,r,e,a.orders,l),g=`step.${h}`,_;h===`buy`?(g=m?`page.retry`:ee(e.price)?`step.claim`:`step.buy`,_=u):h===`enterDraw`||h===`joinList`?_=e=>d(e,ue):(h===`leaveDraw`||h===`leaveList`)&&(_=e=>d(e,de));let y=``;return l?.status===`CLOSED`&&(y=t(`queue.closed`)),l?.status===`WAITING`&&(y=l.position===null?t(`queue.entered`):t(`queue.position`,{position:l.position})),L.jsxs(L.Fragment,{children:[L.jsx(`p`,{className:`standing`,role:`status`,children:y}),L.jsx(ur,{action:c,quiet:h===`leaveDraw`||h===`leaveList`,onPress:i&&_?()=>void _(i):void 0,children:t(g)}),L.jsx(B,{action:c})]})}var is=.2;function as({voucher:e}){let t=v(),n=y(),r=M(e)?0:e.remaining,i=r/Math.max(e.stock,1);return L.jsxs(`article`,{className:`card`,"aria-labelledby":`voucher-${e.id}`,children:[L.jsxs(`div`,{className:`card-top`,children:[e.merchant&&L.jsx(`p`,{className:`eyebrow`,children:e.merchant.name}),L.jsx(`h3`,{id:`voucher-${e.id}`,children:e.title}),e.description&&L.jsx(`p`,{className:`description`,children:e.description}),L.jsxs(`p`,{className:`price`,children:[L.jsx(`b`,{children:ee(e.price)?t(`offers.free`):n.money(e.price)}),` `,e.faceValue&&L.jsx(`span`,{className:`worth`,children:t(`offers.worth`,{amount:n.money(e.faceValue)})})]}),L.jsx(so,{of:e})]}),L.jsxs(`div`,{className:`card-stub`,children:[L.jsxs(`div`,{className:`stock`,"data-low":i<=is,children:[L.jsxs(`p`,{children:[L.jsx(`b`,{children:t(`offers.left`,{left:r,stock:e.stock})}),L.jsx(`span`,{children:t(`offers.limit`,{limit:e.perBuyerLimit})})]}),L.jsx(`div`,{className:`meter`,"aria-hidden":!0,children:L.jsx(`div`,{style:{width:`${r>0?Math.max(i*100,2):0}%`}})})]}),L.jsx(rs,{voucher:e})]})]})}var os=new Set([`NOT_FOUND`,`NOT_STARTED`,`ENDED`,`PAUSED`,`DRAW_ONLY`]),ss=new Set([`LIMIT_REACHED`,`INVALID_STATE`,`ALREADY_REDEEMED`,`NOT_FOUND`]),Q=e=>e.status===`CANCELLED`||e.status===`EXPIRED`;function cs({campaign:e,phase:t,now:n,live:r,session:i,onStale:a}){let o=v(),s=i.refused?null:i.buyer,c=or(e,t,s?.token,i.onRefused),[l,u]=p.useState(null),d=e=>{e===`UNAUTHENTICATED`&&i.onRefused(),(os.has(e)||e===`SOLD_OUT`&&!r)&&a(),ss.has(e)&&c.refresh()},f=e=>{c.putOrder(e),u(e.id)},m=[...c.orders].sort((e,t)=>Number(Q(e))-Number(Q(t))),h=m.find(e=>e.source!==`PURCHASE`&&!Q(e));return L.jsxs(R,{value:{campaign:e,phase:t,now:n,buyer:s,wallet:c,onFailure:d,onBought:f},children:[i.refused&&L.jsx(`p`,{className:`notice`,role:`alert`,children:o(`refusal.UNAUTHENTICATED`)}),!i.refused&&!s&&t!==`ended`&&L.jsx(`p`,{className:`notice`,children:o(`page.signedOut`)}),s&&c.state===`failed`&&L.jsxs(`div`,{className:`notice`,role:`status`,children:[L.jsx(`p`,{children:o(`mine.failed`)}),L.jsx(`button`,{type:`button`,className:`button quiet`,onClick:()=>void c.refresh(),children:o(`page.retry`)})]}),L.jsx(`p`,{className:`visually-hidden`,role:`status`,children:h&&o(`mine.announceWin`,{title:h.title})}),m.length>0&&L.jsxs(`section`,{"aria-labelledby":`mine`,children:[L.jsx(`h2`,{id:`mine`,children:o(`mine.title`)}),L.jsx(`div`,{className:`cards`,children:m.map(e=>L.jsx(co,{order:e,fresh:e.id===l},e.id))})]}),L.jsxs(`section`,{"aria-labelledby":`offers`,children:[L.jsxs(`div`,{className:`section-head`,children:[L.jsx(`h2`,{id:`offers`,children:o(`offers.title`)}),r&&L.jsx(`span`,{className:`live`,children:o(`offers.live`)})]}),e.vouchers.length===0&&L.jsx(`p`,{className:`notice`,children:o(`offers.none`)}),L.jsx(`div`,{className:`cards`,children:e.vouchers.map(e=>L.jsx(as,{voucher:e},e.id))})]}),e.drawCommitment&&L.jsx(sr,{commitment:e.drawCommitment,seed:e.drawSeed})]})}function $({title:e,busy:t,children:n}){return L.jsxs(`div`,{"aria-busy":t,children:[L.jsx(`h1`,{children:e}),n&&L.jsx(`p`,{className:`lede`,children:n})]})}var ls=location.pathname.split(`/`)[2]??``;f.createRoot(document.getElementById(`root`)).render(L.jsx(p.StrictMode,{children:L.jsx(function({campaignId:e}){let t=v(),{buyer:n,refused:r,onRefused:i}=g(e),{campaign:a,phase:s,now:c,live:l,failed:u,refresh:d}=on(e,r?void 0:n?.token),f=a?.name??t(`page.title`);p.useEffect(()=>{document.title=f},[f]);let m=L.jsx($,{title:t(`page.loading`),busy:!0});return a&&s?m=L.jsx(cn,{campaign:a,phase:s,now:c}):a===null?m=L.jsx($,{title:t(`page.notFound`),children:t(`page.notFoundHelp`)}):u&&(m=L.jsx($,{title:t(`page.failed`),children:t(`page.failedHelp`)})),L.jsxs(L.Fragment,{children:[L.jsx(`header`,{className:`hero`,children:L.jsxs(`div`,{className:`column`,children:[L.jsxs(`div`,{className:`topbar`,children:[L.jsx(`span`,{className:`who`,children:n&&!r&&t(`page.buyer`,{id:n.id})}),L.jsx(o,{darkLabel:t(`page.dark`)})]}),m]})}),L.jsxs(`main`,{className:`column`,children:[u&&L.jsxs(`div`,{className:`notice`,role:`status`,children:[L.jsx(`p`,{children:t(a?`page.stale`:`page.retrying`)}),L.jsx(`button`,{type:`button`,className:`button quiet`,onClick:()=>void d(),children:t(`page.retry`)})]}),a===void 0&&!u&&L.jsx(`div`,{className:`card skeleton`}),a&&s&&L.jsx(cs,{campaign:a,phase:s,now:c,live:l,session:{buyer:n,refused:r,onRefused:i},onStale:d},n?.id)]})]})},{campaignId:ls})}));