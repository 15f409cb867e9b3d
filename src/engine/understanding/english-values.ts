const numbered = (first: number, entries: string): string =>
  entries
    .split(/\s+/)
    .map((words, index) => `${words}=${first + index}`)
    .join(',');

/** The words that values are made of. A phrase with a meaning is written `phrase=meaning`. */
export const VALUE_WORDS = {
  numbers: `${numbered(
    0,
    `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty`,
  )}, thirty=30, forty=40, fifty=50, sixty=60, seventy=70, eighty=80, ninety=90`,
  multipliers: `hundred=100, k|thousand|grand=1000, lakh|lakhs|lac|lacs=100000, million|millions|mn|mil=1000000,
    crore|crores|cr=10000000, billion|bn=1000000000`,
  single: `a, an`,
  andAHalf: `and a half`,
  ordinals: `${numbered(
    1,
    `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`,
  )}, thirtieth=30`,
  ordinalEndings: `st, nd, rd, th`,
  units: `minute|minutes|min|mins=minute, hour|hours|hr|hrs=hour, day|days|night|nights=day, week|weeks|wk|wks=week,
    month|months|mo|mos|mth|mths=month, year|years|yr|yrs=year, %|percent=percent, per cent=percent,
    g|gram|grams=gram, kg|kgs|kilo|kilos|kilograms=kilogram, km|kilometres|kilometers=kilometre, metres|meters=metre,
    people|person|persons|guest|guests|adult|adults|passenger|passengers|individuals|travellers|travelers=person,
    seat|seats|ticket|tickets|party|group|pax=person, of us=person`,
  currencies: `$|usd|dollar|dollars|buck|bucks=USD, €|eur|euro|euros=EUR, £|gbp|pounds=GBP, ₹|inr|rs|rupee|rupees=INR,
    chf|francs=CHF, ¥|jpy|yen=JPY`,
  months: numbered(
    1,
    `january|jan february|feb march|mar april|apr may june|jun july|jul august|aug september|sep|sept
    october|oct november|nov december|dec`,
  ),
  weekdays: numbered(
    1,
    `monday|mon tuesday|tue|tues wednesday|wed thursday|thu|thurs friday|fri saturday sunday`,
  ),
  relativeDays: `today|tonight=0, later today=0, tomorrow|tmrw=1, day after tomorrow=2, yesterday=-1,
    day before yesterday=-2`,
  periods: `this|coming=0, this coming=0, next=1, last=-1`,
  ago: `ago`,
  article: `the`,
  dayHalves: `am|morning=am, in the morning=am, pm|afternoon|evening=pm, in the afternoon|evening=pm,
    at night=night, in the night=night, night=night`,
  namedTimes: `noon|midday=720, midnight=0`,
  clockOffsets: `half past=30, quarter past|after=15, a quarter past|after=15, quarter to=-15, a quarter to=-15`,
  oClock: `oclock, o clock`,
  slotKinds: `email|mail=email, phone|mobile|telephone|tel|cell=phone, date|day|dob|birthday=date, time=time, address=address,
    id|number|no|code|ref|reference|pin|zip|postcode|otp|iban=id,
    city|town|country|location|origin|destination|airport|station=place,
    amount|price|cost|salary|income|budget|sum|balance|fee=money, count|quantity|qty|size|age|num=number`,
  slotRoles: `source|origin|from|start|departure|old|sender|pickup|checkin=from,
    target|destination|to|end|return|arrival|recipient|payee|dropoff|checkout=to`,
  slotSynonyms: `tenure|term|duration|period=duration, amount|sum=amount, phone|mobile|telephone|cell=phone,
    email|mail=email, e mail=email, date|day=date, id|number|no=id, city|town=city, quantity|qty=quantity,
    departure|depart|departing|leave|leaving=departure, return|returning=return, arrival|arrive|arriving=arrival,
    pickup=pickup, pick up=pickup, pick it up=pickup, dropoff=dropoff, drop off=dropoff, drop it off=dropoff`,
} as const;
